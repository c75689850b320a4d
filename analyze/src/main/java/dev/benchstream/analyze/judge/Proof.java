package dev.benchstream.analyze.judge;

import dev.benchstream.analyze.detect.Gauge;
import java.util.List;

/**
 * What pooled points must show in each of their last builds for a move to be confirmed. These
 * numbers were set on real nightlies and on simulated ones; docs/detection.md has the scores.
 *
 * @param deviations how many times the pooled noise
 * @param leastLoss for figures that are not given to spikes
 * @param evidence as for one series, which guards against a slow mode that the points share
 */
record Proof(double deviations, double leastLoss, double evidence) {
  static final int MOST_BUILDS = 3;

  private static final List<Proof> BY_BUILDS =
      List.of(
          new Proof(4.5, 0.10, Double.NEGATIVE_INFINITY),
          new Proof(2.6, 0.035, 3.2),
          new Proof(2.0, 0.022, 3));

  /** How many times as far first tokens and tails must move. */
  private static final double FOR_SPIKY_FIGURES = 3;

  static Proof of(int builds) {
    return BY_BUILDS.get(Math.min(builds, MOST_BUILDS) - 1);
  }

  /** The least loss that counts in this figure. */
  double floor(Gauge gauge) {
    return Math.max(gauge.minEffect(), leastLoss * (isSpiky(gauge) ? FOR_SPIKY_FIGURES : 1));
  }

  static boolean isSpiky(Gauge gauge) {
    return gauge.handicap() > 0;
  }
}
