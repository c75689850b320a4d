package dev.benchstream.analyze.detect;

import java.io.Serializable;
import java.util.List;
import org.apache.commons.math3.stat.StatUtils;

/** How much one build's repeats differ, and so what a build with fewer than usual is worth. */
final class RepeatNoise implements Serializable {
  private static final long serialVersionUID = 1;

  /** The weight of the latest build in the running means. */
  private static final double LEARNING_RATE = 0.15;

  private double variance = Double.NaN;
  private double usualRepeats = 1;

  void add(double[] costs) {
    if (costs.length > 1) {
      double seen = StatUtils.variance(costs);
      boolean first = Double.isNaN(variance);
      variance = first ? seen : variance + LEARNING_RATE * (seen - variance);
    }
    usualRepeats += LEARNING_RATE * (costs.length - usualRepeats);
  }

  /**
   * The points' costs, each drawn towards the level as far as its few repeats leave it in doubt.
   */
  double[] discounted(List<Level.Point> points, Level level) {
    double[] costs = Level.costs(points);
    for (int i = 0; i < costs.length; i++) {
      double extra = variance * (1.0 / points.get(i).repeats() - 1 / usualRepeats);
      if (extra > 0) {
        double trust = level.noise() / Math.sqrt(level.noise() * level.noise() + extra);
        costs[i] = level.cost() + trust * (costs[i] - level.cost());
      }
    }
    return costs;
  }
}
