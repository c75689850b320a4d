package dev.benchstream.analyze.watch;

import dev.benchstream.analyze.detect.Gauge;
import dev.benchstream.analyze.detect.Gauges;
import dev.benchstream.analyze.detect.Robust;
import dev.benchstream.schemas.run.Run;
import java.util.Comparator;
import java.util.List;

/**
 * What one build says of one series: sound repeats of the same work, in benchmark order.
 *
 * @param name the first repeat's {@link SlimRuns stub}, which stands for all of them
 */
public record Observation(Run name, List<Run> repeats) {
  /** The repeats' median; NaN when none has the figure. */
  double cost(Gauge gauge) {
    return Robust.median(gauge.costs(repeats));
  }

  public Run last() {
    return repeats.get(repeats.size() - 1);
  }

  /** The middle repeat by the first figure of speed, for what takes a single run. */
  Run typical(Gauges gauges) {
    List<List<Gauge>> groups = repeats.size() < 3 ? List.of() : gauges.of(repeats.get(0));
    return groups.isEmpty()
        ? last()
        : repeats.stream()
            .sorted(Comparator.comparingDouble(groups.get(0).get(0)::cost))
            .toList()
            .get(repeats.size() / 2);
  }
}
