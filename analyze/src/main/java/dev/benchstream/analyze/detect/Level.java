package dev.benchstream.analyze.detect;

import dev.benchstream.schemas.Comparison;
import dev.benchstream.schemas.Ruling;
import dev.benchstream.schemas.Run;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;

/** Where a figure stood over some runs, and how much it usually strays from there. */
public final class Level {
  private final Gauge gauge;
  private final List<Point> members;
  private final List<Double> carried;
  private final double cost;
  private final Noise noise;

  /** One run's cost. */
  record Point(Run run, double cost) {}

  /** {@code earlier} are deviations from former levels, oldest first: noise outlives a change. */
  Level(Gauge gauge, List<Point> members, List<Double> earlier) {
    this.gauge = gauge;
    this.members = List.copyOf(members);
    double[] costs = costs(members);
    cost = Robust.median(costs);
    carried = List.copyOf(Robust.last(Track.BASELINE_RUNS - costs.length, earlier));
    double[] deviations = new double[costs.length + carried.size()];
    Arrays.setAll(
        deviations, i -> i < costs.length ? costs[i] - cost : carried.get(i - costs.length));
    noise = new Noise(deviations, gauge.priorNoise());
  }

  static double[] costs(List<Point> points) {
    double[] costs = new double[points.size()];
    Arrays.setAll(costs, i -> points.get(i).cost());
    return costs;
  }

  public Gauge gauge() {
    return gauge;
  }

  /** The median cost of the members. */
  public double cost() {
    return cost;
  }

  /** The usual size of a run's deviation. */
  public double noise() {
    return noise.scale();
  }

  public int size() {
    return members.size();
  }

  public List<Run> runs() {
    return members.stream().map(Point::run).toList();
  }

  List<Point> members() {
    return members;
  }

  List<Double> carried() {
    return carried;
  }

  Noise noiseModel() {
    return noise;
  }

  /** The uncertainty of a loss that is measured from this level to the median of some runs. */
  public double standardError(int runs) {
    return noise() * Math.sqrt(Math.PI / 2 * (1.0 / runs + 1.0 / size()));
  }

  public Comparison compare(double otherCost, Ruling ruling) {
    return gauge.compare(otherCost, cost, noise(), null, ruling);
  }

  /** How well "the level moved" explains these costs. */
  public Shift weigh(double... costs) {
    return Evidence.ofShift(this, costs);
  }

  /** The smallest lasting loss that five runs are likely to confirm. */
  public double detectableLoss() {
    // Five runs as varied as past ones would do so half of the time; the margin makes it likely.
    double[] typical = DoubleStream.of(0.3, 0.9, 0.1, 0.7, 0.5).map(noise::quantile).toArray();
    double loss = Math.max(gauge.minEffect(), noise());
    for (; loss < 5; loss *= 1.05) {
      double moved = cost + loss;
      if (weigh(Arrays.stream(typical).map(deviation -> moved + deviation).toArray())
          .isConfirmed()) {
        break;
      }
    }
    return loss + noise() / 2;
  }
}
