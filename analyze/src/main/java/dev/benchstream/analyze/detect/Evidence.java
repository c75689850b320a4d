package dev.benchstream.analyze.detect;

/** Scores how much better a moved level explains some runs than the series' usual noise does. */
final class Evidence {
  private Evidence() {}

  /** For a move of unknown size. */
  static Shift ofShift(Level level, double[] costs) {
    double loss = Robust.median(costs) - level.cost();
    int runs = costs.length;
    if (Math.abs(loss) < level.gauge().minEffect()) {
      return new Shift(level, runs, loss, 0);
    }
    double fitting = Math.log1p(Math.abs(loss) * Math.sqrt(runs) / level.noise());
    return new Shift(
        level, runs, loss, ofKnownShift(level, costs, loss) - fitting - level.gauge().handicap());
  }

  /** For a move whose size was known beforehand. */
  static double ofKnownShift(Level level, double[] costs, double loss) {
    double sum = 0;
    for (double cost : costs) {
      sum += ofRun(level, cost, loss);
    }
    int runs = costs.length;
    // Neighbouring runs resemble each other, and a short baseline may itself be off.
    return sum / ((1 + 0.4 * (runs - 1) / runs) * (1 + (double) runs / level.size()));
  }

  /** One run's log likelihood ratio. */
  static double ofRun(Level level, double cost, double loss) {
    Noise noise = level.noiseModel();
    double deviation = cost - level.cost();
    return Math.log(noise.density(deviation - loss) / noise.density(deviation));
  }
}
