package dev.benchstream.analyze.compare;

import dev.benchstream.analyze.detect.Gauge;
import dev.benchstream.analyze.detect.Gauges;
import dev.benchstream.analyze.detect.Robust;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.verdict.Series;
import dev.benchstream.schemas.verdict.SeriesStatus;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;

/** What a server has learned of some series and of their nodes. */
record NoiseHistory(List<SeriesStatus> statuses, ToDoubleFunction<Run> offset) {
  static NoiseHistory of(List<Series> series, Compare.Learned learned) {
    return new NoiseHistory(
        series.stream().distinct().map(learned::statusOf).flatMap(Optional::stream).toList(),
        learned::offsetOf);
  }

  /** That of a build's repeats, as on the pool's average node; NaN if they lack the figure. */
  double cost(Gauge gauge, Series series, List<Run> repeats) {
    return Robust.median(gauge.costs(repeats)) - offsetOf(gauge, series, repeats.get(0));
  }

  double offsetOf(Gauge gauge, Series series, Run run) {
    return Gauges.followsNode(gauge, series) ? offset.applyAsDouble(run) : 0;
  }
}
