package dev.benchstream.analyze.bisect;

import dev.benchstream.schemas.text.Word;
import dev.benchstream.schemas.verdict.Comparison;
import org.jspecify.annotations.Nullable;

/** What a search does next. */
public sealed interface NextStep {
  /** {@code odds} is null until both ends have been measured. */
  record Measure(int position, @Nullable Odds odds) implements NextStep {}

  /** {@code reason} is a sentence. */
  record Done(Outcome outcome, String reason, @Nullable Odds odds) implements NextStep {}

  /** How a search ended. */
  enum Outcome implements Word {
    CULPRIT,
    /** There is a loss, but more than one commit may have brought it. */
    RANGE,
    NO_LOSS,
    /** The runs were used up before it was known whether there is a loss. */
    UNDECIDED,
    /** An end of the range gives no evidence. */
    UNMEASURABLE
  }

  /**
   * What the trials so far say. The culprit is after {@code lastGood}, and {@code firstBad} at the
   * latest.
   *
   * @param chance that it is there, from 0 to 1
   * @param noLoss the chance that there is no culprit at all
   * @param workload the series, or the sweep, on which the loss shows best
   * @param loss the commits from {@code firstBad} on, against those up to {@code lastGood}
   */
  record Odds(
      int lastGood, int firstBad, double chance, double noLoss, String workload, Comparison loss) {}
}
