package dev.benchstream.analyze.capacity;

import dev.benchstream.analyze.detect.Robust;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.metric.Stat;
import dev.benchstream.schemas.run.Run;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The goodput that the benchmark tool itself reported, which means nothing without its limits.
 *
 * @param limits null if the tool did not record them
 */
public record ToolGoodput(double requestsPerSecond, @Nullable String limits) {

  /** The median of the runs that have the latest one's limits; null if none has a goodput. */
  public static @Nullable ToolGoodput of(List<Run> repeats) {
    String limits = limitsOf(Collections.max(repeats, Run.BY_TIME));
    List<Double> values =
        repeats.stream()
            .filter(run -> Objects.equals(limitsOf(run), limits))
            .flatMap(run -> Stream.ofNullable(run.value(Metric.GOODPUT, Stat.AVG)))
            .toList();
    return values.isEmpty() ? null : new ToolGoodput(Robust.median(values), limits);
  }

  private static @Nullable String limitsOf(Run run) {
    return run.labels().get("goodput_limits");
  }
}
