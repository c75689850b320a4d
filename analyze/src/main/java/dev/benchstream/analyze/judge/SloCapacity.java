package dev.benchstream.analyze.judge;

import dev.benchstream.analyze.series.Sweeps;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.verdict.Series;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** For each curve of a sweep, the highest load that met the SLOs when it last ran. */
record SloCapacity(Map<Map<String, String>, Double> highest) {
  /** A load that has not run for this long is no longer part of its curve. */
  private static final Duration STALE = Duration.ofDays(14);

  static SloCapacity of(Collection<SeriesTimeline> sweep, Instant time) {
    Map<Map<String, String>, Double> highest = new HashMap<>();
    for (SeriesTimeline each : sweep) {
      Instant met = each.watches().slosMetAt();
      if (met != null
          && met.plus(STALE).isAfter(time)
          && Double.isFinite(Sweeps.loadOf(each.series()))) {
        highest.merge(Sweeps.curveOf(each.series()), Sweeps.loadOf(each.series()), Math::max);
      }
    }
    return new SloCapacity(highest);
  }

  /**
   * A clause on what this series' curve has lost by a later time; null unless it is part of that.
   */
  @Nullable String lostBy(SloCapacity later, Series series) {
    Double before = highest.isEmpty() ? null : highest.get(Sweeps.curveOf(series));
    if (before == null) {
      return null;
    }
    Double after = later.highest.get(Sweeps.curveOf(series));
    double load = Sweeps.loadOf(series);
    if (load > before || (after != null && load <= after)) {
      return null;
    }
    return after == null
        ? "the highest load that meets the SLOs was " + Text.exact(before) + ", and now none does"
        : "the highest load that meets the SLOs fell from "
            + Text.exact(before)
            + " to "
            + Text.exact(after);
  }
}
