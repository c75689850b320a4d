package dev.benchstream.analyze.loss;

import dev.benchstream.schemas.problem.RunMark;
import dev.benchstream.schemas.verdict.Series;

/** Whether people's hearing of a loss is put off for a rerun. */
public enum Hold {
  NONE,
  /** A worker is at hand, and will be asked for one. */
  EXPECTED,
  RERUNNING,
  /** One has shown the commit to be good, on the points that stood for this one. */
  REFUTED;

  /** What the reruns say of a loss, by the ids of its first and its latest bad run. */
  public interface Source {
    Source NO_WORKERS = (series, firstBad, latest) -> NONE;

    Hold of(Series series, RunMark firstBad, String latest);
  }

  /** A loss that a rerun has just confirmed waits for the rerun's other points, to be told once. */
  public boolean delays(LossStep loss) {
    return this == RERUNNING || (this != NONE && loss.isOfOneJob());
  }
}
