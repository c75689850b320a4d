package dev.benchstream.analyze.detect;

/** Scores how much better a moved level explains some runs than the series' usual noise does. */
final class Evidence {
  private static final int SIZES_EACH_WAY = 10;

  /** Moves of up to this many times the prior noise are equally plausible; larger ones less so. */
  private static final double COMMON_SIZE = 3.3;

  private static final double UNEVEN_SHARE = 0.1;
  private static final double AUTOCORRELATION = 0.6;
  private static final double BASELINE_DOUBT = 1.3;
  private static final double PROMPT_RUNS = 5;
  private static final double LATENESS = 1.5;

  private Evidence() {}

  /**
   * For a move of unknown size: the likelihood ratio, averaged over the sizes that it could have.
   */
  static Shift ofShift(Level level, double[] costs) {
    Gauge gauge = level.gauge();
    double loss = Robust.median(costs) - level.cost();
    if (Math.abs(loss) <= gauge.minEffect()) {
      return Shift.unweighed(level, costs.length, loss);
    }
    double unmoved = logLikelihood(level, costs, 0);
    double step = level.noiseModel().reach() / SIZES_EACH_WAY;
    double ratio = 0;
    for (int i = -SIZES_EACH_WAY; i <= SIZES_EACH_WAY; i++) {
      double size = Math.abs(loss) + i * step;
      if (size > gauge.minEffect()) {
        double gain = logLikelihood(level, costs, Math.copySign(size, loss)) - unmoved;
        ratio +=
            Math.exp(gain / discount(level, costs.length))
                * step
                / Math.max(size, COMMON_SIZE * gauge.priorNoise());
      }
    }
    // Long stretches offer many chances of a fluke, and little that a short one would not show.
    double lateness = LATENESS * Math.max(0, Math.log(costs.length / PROMPT_RUNS));
    return new Shift(level, costs.length, loss, Math.log(ratio) - lateness - gauge.handicap());
  }

  /** For a move whose size was known beforehand. */
  static double ofKnownShift(Level level, double[] costs, double loss) {
    return (logLikelihood(level, costs, loss) - logLikelihood(level, costs, 0))
        / discount(level, costs.length);
  }

  // Neighbouring runs resemble each other, and a short baseline may itself be off.
  private static double discount(Level level, int runs) {
    return (1 + AUTOCORRELATION * (runs - 1) / runs) * (1 + BASELINE_DOUBT * runs / level.size());
  }

  private static double logLikelihood(Level level, double[] costs, double loss) {
    Noise noise = level.noiseModel();
    // A broken build is often erratic as well as slow, so a move may also be an uneven one.
    double unevenShare = loss == 0 ? 0 : UNEVEN_SHARE;
    double unevenWidth = Math.max(level.noise(), Math.abs(loss) / 3);
    double likelihood = 1;
    for (double cost : costs) {
      double deviation = cost - level.cost() - loss;
      likelihood *=
          (1 - unevenShare) * noise.density(deviation)
              + unevenShare * Bells.bell(deviation, unevenWidth);
    }
    return Math.log(likelihood);
  }
}
