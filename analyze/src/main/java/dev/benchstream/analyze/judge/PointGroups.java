package dev.benchstream.analyze.judge;

import dev.benchstream.analyze.detect.PointGroup;
import dev.benchstream.analyze.detect.Tracks;
import dev.benchstream.analyze.series.Sweeps;
import dev.benchstream.schemas.verdict.Series;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The groups of a build's points in which a change is sought: each series, some parts, and the
 * whole sweep. The parts are fixed, since picking the worst points would find flukes.
 */
final class PointGroups {
  private PointGroups() {}

  /** {@code usualSize} is how many points the sweep's builds usually have. */
  static List<PointGroup> of(Map<Tracks, Series> points, int usualSize) {
    List<PointGroup> groups = new ArrayList<>();
    if (points.size() > 1) {
      groups.add(
          new PointGroup(PointGroup.Scope.SWEEP, "all of them", List.copyOf(points.keySet()), 1));
      Map<String, List<Tracks>> parts = partsOf(points);
      parts.forEach(
          (name, part) ->
              groups.add(new PointGroup(PointGroup.Scope.PART, name, part, parts.size())));
    }
    int rivals = Math.max(points.size(), usualSize);
    points.forEach(
        (point, series) ->
            groups.add(
                new PointGroup(PointGroup.Scope.SERIES, series.name(), List.of(point), rivals)));
    return groups;
  }

  /** By name: the lowest and highest third of the loads, and each length of prompt. */
  private static Map<String, List<Tracks>> partsOf(Map<Tracks, Series> points) {
    Map<String, List<Tracks>> parts = new LinkedHashMap<>();
    double[] loads =
        points.values().stream()
            .mapToDouble(Sweeps::loadOf)
            .filter(Double::isFinite)
            .sorted()
            .toArray();
    int third = Math.max(2, Math.round(loads.length / 3f));
    points.forEach(
        (point, series) -> {
          List<String> names = new ArrayList<>();
          double load = Sweeps.loadOf(series);
          if (loads.length > 2 && load >= loads[loads.length - third]) {
            names.add("the highest loads");
          }
          if (loads.length > 2 && load <= loads[third - 1]) {
            names.add("the lowest loads");
          }
          Optional.ofNullable(series.identity().get("input_tokens"))
              .ifPresent(tokens -> names.add("prompts of " + tokens + " tokens"));
          names.forEach(name -> parts.computeIfAbsent(name, same -> new ArrayList<>()).add(point));
        });
    parts.values().removeIf(part -> part.size() < 2 || part.size() == points.size());
    return parts;
  }
}
