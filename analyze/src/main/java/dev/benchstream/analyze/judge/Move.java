package dev.benchstream.analyze.judge;

import dev.benchstream.analyze.detect.Gauge;
import dev.benchstream.analyze.detect.Level;
import dev.benchstream.analyze.detect.Robust;
import dev.benchstream.schemas.Ruling;
import dev.benchstream.schemas.text.Text;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The points of one part of a sweep have moved together over their last builds.
 *
 * @param strength for choosing among moves that explain the same builds
 * @param ruling regression, suspect or improved
 */
record Move(
    Gauge gauge,
    String part,
    List<SweepPoint> points,
    int builds,
    double loss,
    double strength,
    Ruling ruling) {

  private static final List<Ruling> GRAVITY =
      List.of(Ruling.REGRESSION, Ruling.SUSPECT, Ruling.IMPROVED);

  /** How many times its own noise a point outside the part must have moved. */
  private static final double OUTSIDER_DEVIATIONS = 2.5;

  static final Comparator<Move> STRONGEST_FIRST =
      Comparator.<Move>comparingInt(move -> GRAVITY.indexOf(move.ruling))
          .thenComparingDouble(move -> -move.strength);

  /** The sweep's points that have their share in it, each with the number of its builds that do. */
  Map<SpeedWatch, Integer> sharedAmong(List<SweepPoint> sweep) {
    // Not every point is in every build, so the onset is the build in which most of them moved.
    double onset =
        Robust.median(points.stream().mapToDouble(p -> p.numberOfLast(builds)).toArray());
    Map<SpeedWatch, Integer> shared = new HashMap<>();
    for (SweepPoint point : sweep) {
      int own = point.buildsSince(onset, builds);
      if (isSharedBy(point, own)) {
        shared.put(point.speed(), own);
      }
    }
    return shared;
  }

  private boolean isSharedBy(SweepPoint point, int builds) {
    Level level = point.level(gauge);
    double[] own = point.deviations(gauge, builds);
    if (level == null || own.length == 0) {
      return false;
    }
    boolean inside = points.stream().anyMatch(member -> member.speed() == point.speed());
    double noise = (inside ? 1 : OUTSIDER_DEVIATIONS) * level.noise();
    double least =
        Math.max(gauge.minEffect(), Math.max(Math.abs(loss) / 3, Math.min(noise, Math.abs(loss))));
    return Math.signum(loss) * Robust.median(own) > least
        && Arrays.stream(own).allMatch(deviation -> deviation * loss > 0);
  }

  /** A sentence for the verdicts of those that share it. */
  String describe(int moved, int of) {
    return moved
        + " of the sweep's "
        + of
        + " points moved together: over its "
        + part
        + ", "
        + gauge.figure().title()
        + " is "
        + Text.percent(gauge.percent(loss))
        + (loss > 0 ? " worse" : " better")
        + (builds > 1 ? " in " + builds + " builds." : ".");
  }
}
