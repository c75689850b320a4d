package dev.benchstream.analyze.detect;

import static dev.benchstream.analyze.detect.Tuning.BARS;
import static dev.benchstream.analyze.detect.Tuning.HISTORY;

import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.verdict.Comparison;
import dev.benchstream.schemas.verdict.Ruling;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Where a figure stood over some builds, less their nodes' offsets, and how much it strays. */
public final class Level implements Serializable {
  private static final long serialVersionUID = 1;

  private final Gauge gauge;
  private final List<Track.Point> members;
  private final double[] costs;
  private final double cost;
  private final double[] deviations;
  private final double noise;

  /** {@code earlier} are deviations from former levels, oldest first: noise outlives a change. */
  Level(Gauge gauge, List<Track.Point> members, double[] costs, double[] earlier) {
    this.gauge = gauge;
    this.members = List.copyOf(members);
    this.costs = costs;
    cost = Robust.median(costs);
    deviations = deviations(earlier, costs, cost);
    noise = Noise.tempered(Robust.spread(deviations), deviations.length, gauge.priorNoise());
  }

  /** Those of the costs from their level, after as many earlier ones as a baseline has room for. */
  static double[] deviations(double[] earlier, double[] costs, double level) {
    int carried = Math.min(earlier.length, HISTORY.baseline() - costs.length);
    double[] all = new double[carried + costs.length];
    System.arraycopy(earlier, earlier.length - carried, all, 0, carried);
    for (int i = 0; i < costs.length; i++) {
      all[carried + i] = costs[i] - level;
    }
    return all;
  }

  public Gauge gauge() {
    return gauge;
  }

  /** The median cost of the members. */
  public double cost() {
    return cost;
  }

  /** The usual size of a build's deviation. */
  public double noise() {
    return noise;
  }

  public int size() {
    return members.size();
  }

  /** One for each build. */
  public List<Run> runs() {
    return members.stream().map(point -> point.reading().run()).toList();
  }

  /** The cost of each of {@link #runs}, less its node's offset. */
  public double[] costs() {
    return costs.clone();
  }

  /** The cost of each of {@link #runs}, as it was measured. */
  public double[] measured() {
    return members.stream().mapToDouble(Track.Point::cost).toArray();
  }

  /** By identity, which is far cheaper than comparing runs. */
  @SuppressWarnings("ReferenceEquality")
  public boolean hasSameRunsAs(Level other) {
    return size() == other.size()
        && IntStream.range(0, size())
            .allMatch(i -> members.get(i).reading() == other.members.get(i).reading());
  }

  /** The usual size of a build's deviation, with its node's offset left in. */
  public double measuredNoise() {
    double[] measured = measured();
    double level = Robust.median(measured);
    return Arrays.equals(measured, costs)
        ? noise
        : Math.max(
            noise, Robust.spread(Arrays.stream(measured).map(each -> each - level).toArray()));
  }

  /** The same builds, as if each had cost this much more. */
  public Level shifted(double loss) {
    return new Level(
        gauge,
        members.stream()
            .map(p -> new Track.Point(p.reading(), p.cost() + loss, p.repeats()))
            .toList(),
        Arrays.stream(costs).map(each -> each + loss).toArray(),
        Arrays.copyOf(deviations, deviations.length - costs.length));
  }

  List<Track.Point> members() {
    return members;
  }

  double[] deviations() {
    return deviations;
  }

  /** The uncertainty of a loss that is measured from this level to the median of some builds. */
  public double standardError(int builds) {
    return noise * Math.sqrt(Math.PI / 2 * (1.0 / builds + 1.0 / size()));
  }

  public Comparison compare(double otherCost, Ruling ruling) {
    return gauge.compare(otherCost, cost, noise, null, ruling);
  }

  /** Later costs, held against this level. */
  Stretch stretch(double[] later) {
    return new Stretch(
        Arrays.stream(later).map(each -> each - cost).toArray(),
        Noise.learned(deviations, Noise.Prior.of(gauge)),
        size());
  }

  /** The smallest lasting loss that five builds of this series alone are likely to confirm. */
  public double detectableLoss() {
    // Five builds as varied as past ones would do so half of the time; the margin makes it likely.
    Stretch typical =
        stretch(
            DoubleStream.of(0.1, 0.3, 0.5, 0.7, 0.9)
                .map(share -> cost + Robust.quantile(deviations, share))
                .toArray());
    double total = Math.log(100);
    return noise / 2
        + DoubleStream.iterate(
                Math.max(gauge.minEffect(), noise / 2), size -> size < total, size -> size * 1.05)
            .filter(
                size ->
                    new Stretch(
                                Arrays.stream(typical.deviations()).map(x -> x + size).toArray(),
                                typical.noise(),
                                size())
                            .ofMove(gauge)
                        > BARS.confirm() + gauge.handicap())
            .findFirst()
            .orElse(total);
  }
}
