package dev.benchstream.analyze.judge;

import dev.benchstream.analyze.detect.Gauge;
import dev.benchstream.analyze.detect.Robust;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * The median of how far a build's witnesses are from their last builds. Points that ran on one node
 * are one witness.
 *
 * @param scatter how far the witnesses are from each other
 */
record IndexValue(double loss, int witnesses, double scatter) implements Serializable {

  /** One for each of the points' last builds; none unless half of them, and two, have that many. */
  static List<IndexValue> ofLast(int builds, Gauge gauge, List<SweepPoint> points) {
    Map<Object, List<double[]>> byWitness = new LinkedHashMap<>();
    int known = 0;
    for (SweepPoint point : points) {
      double[] deviations = point.deviations(gauge, builds);
      if (deviations.length > 0) {
        known++;
        byWitness
            .computeIfAbsent(
                Objects.requireNonNullElse(point.node(), known), w -> new ArrayList<>())
            .add(deviations);
      }
    }
    return known < 2 || 2 * known < points.size()
        ? List.of()
        : IntStream.range(0, builds).mapToObj(build -> of(build, byWitness.values())).toList();
  }

  private static IndexValue of(int build, Collection<List<double[]>> witnesses) {
    double[] losses =
        witnesses.stream()
            .mapToDouble(
                points -> Robust.median(points.stream().mapToDouble(d -> d[build]).toArray()))
            .toArray();
    double median = Robust.median(losses);
    return new IndexValue(
        // Of two witnesses, one may be sick: only what both say counts.
        losses.length == 2 ? Robust.median(losses[0], losses[1], 0) : median,
        losses.length,
        Robust.spread(Arrays.stream(losses).map(loss -> loss - median).toArray()));
  }
}
