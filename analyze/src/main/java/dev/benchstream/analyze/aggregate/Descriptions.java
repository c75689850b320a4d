package dev.benchstream.analyze.aggregate;

import dev.benchstream.schemas.run.Description;
import dev.benchstream.schemas.run.Plan;
import dev.benchstream.schemas.run.Source;
import dev.benchstream.schemas.run.Workload;
import dev.benchstream.schemas.run.WorkloadSetting;
import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Joins what a run's start and finish records say about it. */
final class Descriptions {
  private Descriptions() {}

  /** For requests whose start record never came. */
  static Description unknown() {
    return new Description(
        "unknown", Map.of(), "aiperf", null, Workload.UNKNOWN, Plan.UNKNOWN, null, Map.of(), false);
  }

  /**
   * The finish wins, except where it is silent or the start had a stronger source, such as a flag.
   */
  static Description join(Description start, Description finish) {
    Joiner joiner = new Joiner(start, finish);
    Workload workload =
        new Workload(
            joiner.workload("model", Workload::model),
            joiner.workload("endpoint_type", Workload::endpointType),
            joiner.workload("streaming", Workload::streaming),
            joiner.workload("load", Workload::load),
            joiner.workload("concurrency", Workload::concurrency),
            joiner.workload("request_rate", Workload::requestRate),
            joiner.workload("input_tokens", Workload::inputTokens),
            joiner.workload("output_tokens", Workload::outputTokens),
            joiner.workload("length_spread", Workload::lengthSpread),
            joiner.workload("dataset", Workload::dataset));
    Map<String, String> labels = new TreeMap<>(start.labels());
    labels
        .keySet()
        .removeIf(key -> WorkloadSetting.isLabel(key) && joiner.dropsGuess("label." + key));
    labels.putAll(finish.labels());
    Instant time = joiner.pick("time", start.time(), finish.time());
    return new Description(
        finish.cluster(),
        labels,
        joiner.tool(),
        finish.toolVersion() != null ? finish.toolVersion() : start.toolVersion(),
        workload,
        finish.plan().equals(Plan.UNKNOWN) ? start.plan() : finish.plan(),
        time,
        joiner.sources,
        start.backfill() || finish.backfill());
  }

  private static final class Joiner {
    private final Description start;
    private final Description finish;
    private final Map<String, Source> sources = new TreeMap<>();

    Joiner(Description start, Description finish) {
      this.start = start;
      this.finish = finish;
      sources.putAll(start.sources());
      sources.putAll(finish.sources());
    }

    /** A finish with neither a summary nor a tool's name says aiperf only for want of better. */
    String tool() {
      boolean said =
          finish.sources().containsKey("tool")
              || finish.sources().values().stream()
                  .anyMatch(source -> source.kind() == Source.Kind.FILE);
      return !said && finish.tool().equals("aiperf") && start.sources().containsKey("tool")
          ? start.tool()
          : finish.tool();
    }

    <T> @Nullable T workload(String field, Function<Workload, @Nullable T> value) {
      T early = value.apply(start.workload());
      T late = value.apply(finish.workload());
      // A summary that names the load is complete: a guess from before it must not fill its gaps,
      // or a live run would land in another series than the same run published from its files.
      if (late == null
          && kind(finish, "load") == Source.Kind.FILE
          && kind(start, field) != Source.Kind.FLAG) {
        sources.remove(field);
        return null;
      }
      return pick(field, early, late);
    }

    /**
     * As for the workload's fields: a setting that the summary does not confirm was not in force.
     */
    boolean dropsGuess(String name) {
      boolean guess =
          kind(finish, "load") == Source.Kind.FILE
              && kind(start, name).compareTo(Source.Kind.FOLDER_RULE) > 0
              && !finish.sources().containsKey(name);
      return guess && sources.remove(name) != null;
    }

    <T> @Nullable T pick(String field, @Nullable T early, @Nullable T late) {
      boolean earlyWins =
          early != null && (late == null || kind(start, field).compareTo(kind(finish, field)) < 0);
      if (earlyWins) {
        sources.compute(field, (unused, replaced) -> start.sources().get(field));
      }
      return earlyWins ? early : late;
    }

    private static Source.Kind kind(Description description, String field) {
      Source source = description.sources().get(field);
      return source == null ? Source.Kind.TOOL_DEFAULT : source.kind();
    }
  }
}
