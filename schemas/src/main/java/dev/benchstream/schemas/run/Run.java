package dev.benchstream.schemas.run;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.annotation.Nulls;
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
 *     absent. The {@link #telemetry} is among them, since it is judged like any other figure, but
 *     JSON shows it apart
 * @param slices its latencies by input length and by turn; empty if its requests are all alike, or
 *     unknown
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
    @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonSetter(nulls = Nulls.AS_EMPTY)
        List<Slice> slices,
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

  static final class WithoutTelemetry
      extends StdConverter<Map<String, Distribution>, Map<String, Distribution>> {
    @Override
    public Map<String, Distribution> convert(Map<String, Distribution> stored) {
      Map<String, Distribution> metrics = new TreeMap<>(stored);
      metrics.keySet().removeIf(key -> key.startsWith(Telemetry.KEY_PREFIX));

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
    return edit().profile(replacement).build();
  }

  public Edit edit() {
    return new Edit(this);
  }

  /** A copy of a run, while some of its parts are replaced. */
  public static final class Edit {
    private final Run run;
    private String id;
    private String cluster;
    private Map<String, String> labels;
    private Instant time;
    private Workload workload;
    private List<Finding> findings;
    private Map<String, Distribution> metrics;
    private List<Slice> slices;
    private Map<String, Source> sources;
    private Provenance provenance;
    private @Nullable Profile profile;

    private Edit(Run run) {
      this.run = run;
      id = run.id;
      cluster = run.cluster;
      labels = run.labels;
      time = run.time;
      workload = run.workload;
      findings = run.findings;
      metrics = run.metrics;
      slices = run.slices;
      sources = run.sources;
      provenance = run.provenance;
      profile = run.profile;
    }

    public Edit id(String other) {
      id = other;
      return this;
    }

    public Edit cluster(String other) {
      cluster = other;
      return this;
    }

    public Edit labels(Map<String, String> other) {
      labels = other;
      return this;
    }

    public Edit time(Instant other) {
      time = other;
      return this;
    }

    public Edit workload(Workload other) {
      workload = other;
      return this;
    }

    public Edit findings(List<Finding> other) {
      findings = other;
      return this;
    }

    public Edit metrics(Map<String, Distribution> other) {
      metrics = other;
      return this;
    }

    public Edit slices(List<Slice> other) {
      slices = other;
      return this;
    }

    public Edit sources(Map<String, Source> other) {
      sources = other;
      return this;
    }

    public Edit provenance(Provenance other) {
      provenance = other;
      return this;
    }

    public Edit profile(@Nullable Profile other) {
      profile = other;
      return this;
    }

    public Run build() {
      return new Run(
          id,
          cluster,
          labels,
          run.tool,
          run.toolVersion,
          time,
          workload,
          run.requests,
          run.errors,
          run.validity,
          findings,
          metrics,
          slices,
          sources,
          run.backfill,
          provenance,
          profile);
    }
  }
}
