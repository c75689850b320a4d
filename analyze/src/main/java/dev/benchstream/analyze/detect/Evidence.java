package dev.benchstream.analyze.detect;

import java.util.Arrays;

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
    double ratio =
        ofEvenShift(level, costs, loss) + UNEVEN_SHARE * ofUnevenShift(level, costs, loss);
    // Long stretches offer many chances of a fluke, and little that a short one would not show.
    double lateness = LATENESS * Math.max(0, Math.log(costs.length / PROMPT_RUNS));
    return new Shift(level, costs.length, loss, Math.log(ratio) - lateness - gauge.handicap());
  }

  private static double ofEvenShift(Level level, double[] costs, double loss) {
    double unmoved = logLikelihood(level, costs, 0);
    double step = level.noiseModel().reach() / SIZES_EACH_WAY;
    double ratio = 0;
    for (int i = -SIZES_EACH_WAY; i <= SIZES_EACH_WAY; i++) {
      double size = Math.abs(loss) + i * step;
      if (size > level.gauge().minEffect()) {
        double fit = logLikelihood(level, costs, Math.copySign(size, loss));
        ratio +=
            Math.exp((fit - unmoved) / discount(level, costs.length))
                * step
                * plausibility(level, size);
      }
    }
    return ratio;
  }

  // A broken build is often erratic as well as slow, so that no one level explains its runs.
  private static double ofUnevenShift(Level level, double[] costs, double loss) {
    double width = Math.max(level.noise(), Math.abs(loss) / 3);
    double fit =
        Arrays.stream(costs)
            .map(cost -> Math.log(Bells.bell(cost - level.cost() - loss, width)))
            .sum();
    double sizesThatFit = width * Math.sqrt(2 * Math.PI / costs.length);
    return Math.exp((fit - logLikelihood(level, costs, 0)) / discount(level, costs.length))
        * sizesThatFit
        * plausibility(level, Math.abs(loss));
  }

  private static double plausibility(Level level, double size) {
    return 1 / Math.max(size, COMMON_SIZE * level.gauge().priorNoise());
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
    double likelihood = 1;
    for (double cost : costs) {
      likelihood *= noise.density(cost - level.cost() - loss);
    }
    return Math.log(likelihood);
  }
}
