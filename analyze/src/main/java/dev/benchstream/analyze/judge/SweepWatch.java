package dev.benchstream.analyze.judge;

import dev.benchstream.analyze.detect.Gauge;
import dev.benchstream.analyze.detect.Robust;
import dev.benchstream.analyze.internal.sweep.Sweeps;
import java.io.Serializable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;

/**
 * Pools a sweep's points, so that what moves several of them is confirmed sooner than any could
 * confirm it alone. The parts that are pooled are fixed, since picking the worst would find flukes.
 */
final class SweepWatch implements Serializable {
  private static final long serialVersionUID = 1;
  private static final int RECENT_BUILDS = 15;

  private static final String WHOLE = "points";

  private final Map<Key, SweepIndex> indices = new HashMap<>();
  private final List<Double> sizes = new ArrayList<>();

  private record Key(Gauge gauge, String part) {}

  /** What is taken off each point's own evidence: many points offer many flukes. */
  double handicap(int points) {
    return Math.log(Math.max(Math.max(1, points), usualSize()));
  }

  static double trialHandicap(int points) {
    return Math.log(Math.max(1, points));
  }

  private double usualSize() {
    return sizes.isEmpty() ? 1 : Robust.median(sizes);
  }

  /** What the build's points make of each other. Learns from them. */
  Map<SpeedWatch, Pooled> observe(List<SweepPoint> points, Instant known) {
    sizes.add((double) points.size());
    sizes.subList(0, Math.max(0, sizes.size() - RECENT_BUILDS)).clear();
    return pool(points, known, SweepIndex::observe);
  }

  /** What a proposed change's points make of each other. */
  Map<SpeedWatch, Pooled> trial(List<SweepPoint> points, Instant now) {
    return pool(points, now, SweepIndex::trial);
  }

  private Map<SpeedWatch, Pooled> pool(
      List<SweepPoint> points,
      Instant known,
      BiFunction<SweepIndex, List<SweepPoint>, Optional<Move>> weigh) {
    Map<SpeedWatch, Pooled> pooled = new HashMap<>();
    if (points.size() < 2) {
      return pooled;
    }
    Map<String, List<SweepPoint>> parts = partsOf(points);
    List<Move> moves = new ArrayList<>();
    for (Gauge gauge : gaugesOf(points)) {
      parts.forEach(
          (part, members) -> {
            SweepIndex index =
                indices.computeIfAbsent(
                    new Key(gauge, part), key -> new SweepIndex(gauge, part, part.equals(WHOLE)));
            weigh.apply(index, members).ifPresent(moves::add);
          });
    }
    moves.sort(Move.STRONGEST_FIRST);
    for (Move move : moves) {
      Map<SpeedWatch, Integer> moved = move.sharedAmong(points);
      String because = move.describe(moved.size(), points.size());
      moved.forEach(
          (speed, builds) ->
              pooled.putIfAbsent(
                  speed, new Pooled(move.gauge(), builds, move.ruling(), known, because)));
    }
    return pooled;
  }

  private static List<Gauge> gaugesOf(List<SweepPoint> points) {
    return points.stream().flatMap(p -> p.speed().figures().stream()).distinct().toList();
  }

  /** By name: all points, the lowest and highest third of the loads, and each length of prompt. */
  private static Map<String, List<SweepPoint>> partsOf(List<SweepPoint> points) {
    Map<String, List<SweepPoint>> parts = new LinkedHashMap<>();
    double[] loads =
        points.stream().mapToDouble(SweepWatch::load).filter(Double::isFinite).sorted().toArray();
    if (loads.length > 2) {
      int third = Math.max(2, Math.round(loads.length / 3f));
      parts.put(
          "highest loads",
          points.stream().filter(p -> load(p) >= loads[loads.length - third]).toList());
      parts.put("lowest loads", points.stream().filter(p -> load(p) <= loads[third - 1]).toList());
    }
    for (SweepPoint point : points) {
      String tokens = point.series().identity().get("input_tokens");
      if (tokens != null) {
        parts
            .computeIfAbsent("prompts of " + tokens + " tokens", part -> new ArrayList<>())
            .add(point);
      }
    }
    parts.values().removeIf(part -> part.size() < 2 || part.size() == points.size());
    parts.put(WHOLE, points);
    return parts;
  }

  private static double load(SweepPoint point) {
    return Sweeps.loadOf(point.series());
  }
}
