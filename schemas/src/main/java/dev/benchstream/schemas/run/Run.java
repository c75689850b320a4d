package dev.benchstream.schemas.run;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import com.fasterxml.jackson.databind.util.StdConverter;
import dev.benchstream.schemas.metric.Distribution;
import dev.benchstream.schemas.metric.Figure;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.metric.Slice;
import dev.benchstream.schemas.metric.Stat;
import dev.benchstream.schemas.metric.Telemetry;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A benchmark run that has ended.
 *
 * @param time when measuring began; {@code sources} says how it is known
 * @param errors failures by HTTP status or exception type
 * @param metrics by {@link Metric#word}, or {@code custom.NAME}; a metric that is unknown is
 *     absent. It also stores the {@link #telemetry} and the {@link #slices}, which JSON shows apart
 * @param profile null for a run without per-request records, and in lists of runs
 */
public record Run(
    String id,
    String cluster,
    Map<String, String> labels,
    String tool,
    @Nullable String toolVersion,
    Instant time,
    @JsonUnwrapped Workload workload,
    RequestCounts requests,
    Map<String, Long> errors,
    Validity validity,
    List<Finding> findings,
    @JsonSerialize(converter = Run.WithoutTelemetry.class) Map<String, Distribution> metrics,
    Map<String, Source> sources,
    boolean backfill,
    Provenance provenance,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Profile profile) {

  /** Benchmark order, which never depends on arrival. */
  public static final Comparator<Run> BY_TIME =
      Comparator.comparing(Run::time).thenComparing(Run::id);

  public @Nullable Double value(Metric metric, Stat stat) {
    Distribution distribution = metrics.get(metric.word());
    return distribution == null ? null : distribution.get(stat);
  }

  public @Nullable Double value(Figure figure) {
    Distribution distribution = metrics.get(figure.quantity().key());
    return distribution == null ? null : distribution.get(figure.stat());
  }

  /** What the GPUs and the server said during the run, by name; empty if nothing was collected. */
  @JsonProperty(access = JsonProperty.Access.READ_ONLY)
  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  public Map<String, Distribution> telemetry() {
    Map<String, Distribution> figures = new TreeMap<>();
    for (Telemetry figure : Telemetry.values()) {
      figures.compute(figure.word(), (word, none) -> metrics.get(figure.key()));
    }
    return figures;
  }

  /** Its latencies by input length and by turn; empty if its requests are all alike, or unknown. */
  @JsonProperty(access = JsonProperty.Access.READ_ONLY)
  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  public List<Slice> slices() {
    return Slice.among(metrics);
  }

  static final class WithoutTelemetry
      extends StdConverter<Map<String, Distribution>, Map<String, Distribution>> {
    @Override
    public Map<String, Distribution> convert(Map<String, Distribution> stored) {
      Map<String, Distribution> metrics = new TreeMap<>(stored);
      metrics.keySet().removeIf(key -> key.startsWith(Telemetry.KEY_PREFIX));
      metrics.keySet().removeIf(key -> key.startsWith(Slice.KEY_PREFIX));
      return metrics;
    }
  }

  /** What a {@link Selector} can ask about: labels, workload fields, cluster and tool. */
  public Map<String, String> fields() {
    Map<String, String> fields = new TreeMap<>(labels);
    fields.putAll(workload.fields());
    fields.put("cluster", cluster);
    fields.put("tool", tool);
    return fields;
  }

  public Run withProfile(@Nullable Profile replacement) {
    return new Run(
        id,
        cluster,
        labels,
        tool,
        toolVersion,
        time,
        workload,
        requests,
        errors,
        validity,
        findings,
        metrics,
        sources,
        backfill,
        provenance,
        replacement);
  }
}
