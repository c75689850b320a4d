package dev.benchstream.analyze.detect;

import java.util.Arrays;

/** How a figure usually strays from its level, learned from the deviations of earlier runs. */
final class Noise {
  private static final double PRIOR_RUNS = 3;
  private static final double LEAST_SCALE = 0.001;
  private static final double FREAK_SHARE = 0.04;
  private static final double T5_PEAK = 0.3796;

  private final double[] deviations;
  private final double scale;

  Noise(double[] deviations, double prior) {
    this.deviations = deviations;
    int count = deviations.length;
    double seen = Math.max(Robust.spread(deviations), LEAST_SCALE);
    double trust = count / (count + PRIOR_RUNS);
    scale = Math.pow(seen, trust) * Math.pow(prior, 1 - trust) * Math.sqrt(1 + PRIOR_RUNS / count);
  }

  /** The usual size of a deviation. */
  double scale() {
    return scale;
  }

  /** The deviation that this share of the past ones stayed under. */
  double quantile(double share) {
    double[] sorted = deviations.clone();
    Arrays.sort(sorted);
    return sorted[(int) (share * sorted.length)];
  }

  /**
   * How usual a deviation is: a blend of those seen before, which makes a known slow mode usual; a
   * bell with heavy tails; and a floor, which limits what one freak run can prove.
   */
  double density(double deviation) {
    double seen = 0;
    for (double past : deviations) {
      seen += bell(deviation - past, scale / 2);
    }
    double usual = (seen + 10 * bell(deviation, scale)) / (deviations.length + 10);
    return (1 - FREAK_SHARE) * usual + FREAK_SHARE / (8 * (Math.abs(deviation) + 3 * scale));
  }

  /** Student's t with five degrees of freedom. */
  static double bell(double x, double width) {
    double base = 1 + x * x / (5 * width * width);
    return T5_PEAK / (width * base * base * base);
  }
}
