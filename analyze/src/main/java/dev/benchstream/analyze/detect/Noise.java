package dev.benchstream.analyze.detect;

import java.util.Optional;

/**
 * How a figure usually strays from its level, learned from the deviations of earlier runs: as one
 * bell, or as two if the series has a slow mode, each in proportion to how well it fits.
 */
final class Noise {
  private static final double PRIOR_RUNS = 6;
  private static final double DOUBT_RUNS = 3;
  private static final int LEAST_RUNS_FOR_TWO = 5;
  private static final double COST_OF_SECOND_BELL = 2.5;
  // A bell with heavy tails is narrower than the deviation that it stands for.
  private static final double WIDTH_PER_DEVIATION = 0.85;

  private final Bells one;
  private final Bells two;
  private final double weightOfTwo;

  Noise(double[] deviations, double prior) {
    int count = deviations.length;
    double spread = Math.max(Bells.LEAST_WIDTH, Robust.spread(deviations));
    double freakWidth = 3 * tempered(spread, count, prior);
    Bells single =
        new Bells(0, 0, 0.5, WIDTH_PER_DEVIATION * spread, freakWidth).fittedTo(deviations);
    Bells pair =
        count < LEAST_RUNS_FOR_TWO ? single : guessTwo(deviations, freakWidth).fittedTo(deviations);
    weightOfTwo =
        1
            / (1
                + Math.exp(
                    single.logLikelihood(deviations)
                        - pair.logLikelihood(deviations)
                        + COST_OF_SECOND_BELL));
    one = single.withWidth(tempered(single.width(), count, WIDTH_PER_DEVIATION * prior));
    two = pair.withWidth(tempered(pair.width(), count, WIDTH_PER_DEVIATION * prior) * doubt(count));
  }

  private static Bells guessTwo(double[] deviations, double freakWidth) {
    // The rarer mode may hold a tenth of the runs, so it is sought far out on the longer side.
    double low = Robust.quantile(deviations, 0.07);
    double high = Robust.quantile(deviations, 0.93);
    double fast = -low > 2 * high ? low : Robust.quantile(deviations, 0.25);
    double slow = -low > 2 * high ? Robust.quantile(deviations, 0.75) : high;
    return new Bells(fast, slow, 0.4, Math.max(Bells.LEAST_WIDTH, (slow - fast) / 5), freakWidth);
  }

  /** A spread seen in few runs is drawn towards the prior, and widened for doubt. */
  static double tempered(double spread, int runs, double prior) {
    double trust = runs / (runs + PRIOR_RUNS);
    return prior * Math.pow(Math.max(spread, Bells.LEAST_WIDTH) / prior, trust) * doubt(runs);
  }

  private static double doubt(int runs) {
    return Math.sqrt(1 + DOUBT_RUNS / runs);
  }

  /** How usual a deviation is. */
  double density(double deviation) {
    return (1 - weightOfTwo) * one.density(deviation) + weightOfTwo * two.density(deviation);
  }

  /** How far noise alone can put the median of a few runs from their level. */
  double reach() {
    return 3 * one.width() + weightOfTwo * Math.abs(two.slow() - two.fast());
  }

  /** The two bells, if they fit far better than one and stand well apart. */
  Optional<Bells> modes() {
    return Optional.of(two)
        .filter(bells -> weightOfTwo > 0.95 && bells.slow() - bells.fast() > 3 * bells.width());
  }
}
