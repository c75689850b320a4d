package dev.benchstream.analyze.detect;

import dev.benchstream.schemas.Comparison;
import dev.benchstream.schemas.Ruling;
import dev.benchstream.schemas.Run;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Where a figure stood over some runs, and how much it usually strays from there. */
public final class Level implements Serializable {
  private static final long serialVersionUID = 1;

  private final Gauge gauge;
  private final List<Point> members;
  private final List<Double> carried;
  private final double cost;
  private final double[] deviations;
  private final double noise;
  private final int size;
  private transient @Nullable Noise fitted;

  /** One observation: the median cost of a build's repeats, under the name of the first. */
  record Point(Run run, double cost, int repeats) implements Serializable {}

  /** The costs between which a level alternates. */
  public record Modes(double fast, double slow) {}

  /** {@code earlier} are deviations from former levels, oldest first: noise outlives a change. */
  Level(Gauge gauge, List<Point> members, List<Double> earlier) {
    this.gauge = gauge;
    this.members = List.copyOf(members);
    carried = List.copyOf(Robust.last(Track.BASELINE_RUNS - members.size(), earlier));
    size = members.size();
    double[] costs = costs(members);
    cost = Robust.median(costs);
    deviations = new double[costs.length + carried.size()];
    Arrays.setAll(
        deviations, i -> i < costs.length ? costs[i] - cost : carried.get(i - costs.length));
    noise = Noise.tempered(Robust.spread(deviations), deviations.length, gauge.priorNoise());
  }

  private Level(Gauge gauge, double[] deviations, int size) {
    this.gauge = gauge;
    this.deviations = deviations;
    this.size = size;
    members = List.of();
    carried = List.of();
    cost = 0;
    noise = Noise.tempered(Robust.spread(deviations), deviations.length, gauge.priorNoise());
  }

  /**
   * The level of zero, for deviations from a baseline that is made of {@code size} observations.
   */
  public static Level ofDeviations(Gauge gauge, double[] deviations, int size) {
    return new Level(gauge, deviations.clone(), size);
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
    return noise;
  }

  /** Its own runs and those of former levels. */
  int runsBehindNoise() {
    return deviations.length;
  }

  public int size() {
    return size;
  }

  public List<Run> runs() {
    return members.stream().map(Point::run).toList();
  }

  /** The cost of each of {@link #runs}. */
  public double[] costs() {
    return costs(members);
  }

  /** By identity, which is far cheaper than comparing runs. */
  @SuppressWarnings("ReferenceEquality")
  public boolean hasSameRunsAs(Level other) {
    return size() == other.size()
        && IntStream.range(0, size())
            .allMatch(i -> members.get(i).run() == other.members.get(i).run());
  }

  List<Point> members() {
    return members;
  }

  List<Double> deviations() {
    return Arrays.stream(deviations).boxed().toList();
  }

  List<Double> carried() {
    return carried;
  }

  // Fitted on demand: most runs are too close to their level to need it.
  Noise noiseModel() {
    if (fitted == null) {
      fitted = new Noise(deviations, gauge.priorNoise());
    }
    return fitted;
  }

  public Optional<Modes> modes() {
    return noiseModel().modes().map(bells -> new Modes(cost + bells.fast(), cost + bells.slow()));
  }

  /** The uncertainty of a loss that is measured from this level to the median of some runs. */
  public double standardError(int runs) {
    return noise * Math.sqrt(Math.PI / 2 * (1.0 / runs + 1.0 / size()));
  }

  public Comparison compare(double otherCost, Ruling ruling) {
    return gauge.compare(otherCost, cost, noise, null, ruling);
  }

  /** How well "the level moved" explains the latest of these costs. */
  public Shift weigh(double... costs) {
    return Evidence.ofShift(
        this,
        Arrays.copyOfRange(costs, Math.max(0, costs.length - Track.LONGEST_TRIAL), costs.length));
  }

  /** The smallest lasting loss that five runs are likely to confirm. */
  public double detectableLoss() {
    // Five runs as varied as past ones would do so half of the time; the margin makes it likely.
    double[] typical =
        DoubleStream.of(0.1, 0.3, 0.5, 0.7, 0.9)
            .map(share -> cost + Robust.quantile(deviations, share))
            .toArray();
    double loss =
        DoubleStream.iterate(
                Math.max(gauge.minEffect(), noise / 2),
                size -> size < Math.log(100),
                size -> size * 1.05)
            .filter(
                size ->
                    weigh(Arrays.stream(typical).map(usual -> usual + size).toArray())
                        .isConfirmed())
            .findFirst()
            .orElse(Math.log(100));
    return loss + noise / 2;
  }
}
