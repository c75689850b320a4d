package dev.benchstream.analyze.compare;

/** The one-sided chances below which a change is certain, and a loss worth a rerun. */
record Significance(double certain, double doubtful) {
  private static final double CERTAIN = 0.002;
  private static final double DOUBTFUL = 0.05;

  /** For one of a sweep's tests of files, each of which is a chance of a needless rerun. */
  static Significance inSweepOf(int tests) {
    return new Significance(CERTAIN, DOUBTFUL / Math.sqrt(tests));
  }

  /** Bonferroni's correction, without which a release of a whole fleet would never pass. */
  static Significance amongAll(int tests) {
    return new Significance(CERTAIN / tests, DOUBTFUL / tests);
  }
}
