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

  /** What the reruns say of a loss. */
  public interface Source {
    Source NO_WORKERS = (series, firstBad) -> NONE;

    Hold of(Series series, RunMark firstBad);
  }

  /** A loss that a rerun has just confirmed waits for the rerun's other points, to be told once. */
  public boolean delays(LossStep loss) {
    return this == RERUNNING || (this != NONE && loss.showing().oneJob());
  }
}
