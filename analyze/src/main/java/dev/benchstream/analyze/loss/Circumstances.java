package dev.benchstream.analyze.loss;

import dev.benchstream.schemas.run.Run;
import org.jspecify.annotations.Nullable;

/** What, beyond the runs themselves, decides an incident's state and whether people are told. */
public interface Circumstances {
  /** Whether the run already has a stored verdict. */
  boolean wasJudged(Run run);

  /**
   * Whether what this run shows is history: it was backfilled, or a new policy looks back at it.
   */
  boolean isPast(Run run);

  /** Whether the run itself shows a loss; one in an open episode may be the start of its end. */
  boolean showsLoss(Run run);

  /**
   * What stands for a lasting loss of the open episode.
   *
   * @param wasAcknowledged it has been published as acknowledged
   */
  Handling handling(String incident, LossStep loss, boolean wasAcknowledged);

  /** Whether a lasting loss of the open episode waits for a rerun before people are told. */
  boolean awaitsRerun(LossStep loss);

  /** The waiver by scope that covered an alarm of an episode that has ended. */
  @Nullable String waiverOf(Run run);

  /** Whether the waiver has neither expired nor been revoked. */
  boolean isInForce(String waiver);
}
