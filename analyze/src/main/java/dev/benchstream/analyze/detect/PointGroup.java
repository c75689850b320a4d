package dev.benchstream.analyze.detect;

import static dev.benchstream.analyze.detect.Tuning.NOISE;

import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/**
 * Points of one build that a single change may have moved.
 *
 * @param name such as "the highest loads"
 * @param rivals how many groups of its scope the sweep has, each of which may show a fluke
 */
public record PointGroup(Scope scope, String name, List<Tracks> points, int rivals) {
  /** How much of the sweep it is. */
  public enum Scope {
    SERIES,
    PART,
    SWEEP
  }

  /** The same, with only the points that are judged on this figure. */
  PointGroup judgedOn(Gauge gauge) {
    return new PointGroup(
        scope, name, points.stream().filter(p -> p.judged().contains(gauge)).toList(), rivals);
  }

  /** Whether one sick node could have moved it. Points without a label may all have shared one. */
  boolean isOneJob() {
    return 2
            * Collections.max(
                points.stream()
                    .collect(
                        Collectors.groupingBy(
                            point -> Objects.requireNonNullElse(point.latest().node(), ""),
                            Collectors.counting()))
                    .values())
        > points.size();
  }

  ChangeSearch search(Gauge gauge) {
    Index index = Index.of(points.stream().map(point -> point.track(gauge)).toList());
    if (points.size() == 1) {
      return new ChangeSearch(index, gauge, Noise.Prior.of(gauge));
    }
    // A few steady builds can hide noise that the scatter between the points shows.
    double least = index.scatter() * Math.sqrt(Math.PI / 2 / points.size());
    return new ChangeSearch(
        index,
        gauge,
        new Noise.Prior(
            Math.max(least, NOISE.groupPrior() * gauge.priorNoise()), least, NOISE.freakJob()));
  }
}
