package dev.benchstream.analyze.capacity;

import dev.benchstream.analyze.policy.Policy;
import dev.benchstream.analyze.series.SeriesKeys;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.run.Workload;
import dev.benchstream.schemas.run.WorkloadSetting;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the runs of one curve share: all that makes a series, except the level of load.
 *
 * @param axis the field that was swept
 */
record Deployment(String axis, SortedMap<String, String> fields) {
  static final String RATE = "request_rate";
  private static final String CONCURRENCY = "concurrency";
  private static final List<String> WORKLOAD =
      List.of(
          "model",
          "endpoint_type",
          "streaming",
          "input_tokens",
          "output_tokens",
          "length_spread",
          "dataset",
          "cache");

  static Deployment of(Run run, Policy policy, @Nullable String by) {
    SortedMap<String, String> fields = new TreeMap<>(SeriesKeys.of(run, policy).fields());
    // Beside a rate, concurrency is only a cap, and stays part of the deployment.
    String axis = run.workload().requestRate() != null ? RATE : CONCURRENCY;
    fields.keySet().removeAll(List.of("series", axis, WorkloadSetting.SWEEP_POSITION.label()));
    Stream.concat(Stream.of("prefill_gpus", "decode_gpus"), Stream.ofNullable(by))
        .forEach(label -> fields.computeIfAbsent(label, key -> SeriesKeys.label(run, key)));
    return new Deployment(axis, fields);
  }

  /** Null when nothing orders the run among others, as for a replayed trace. */
  static @Nullable Double loadOf(Run run) {
    Workload workload = run.workload();
    if (workload.requestRate() != null) {
      return workload.requestRate();
    }
    Integer concurrency = workload.concurrency();
    return concurrency == null || workload.load() != Workload.Load.CONCURRENCY
        ? null
        : concurrency.doubleValue();
  }

  /** Only then do their points compete for one frontier. */
  boolean servesTheSameAs(Deployment other) {
    return Stream.concat(
            WORKLOAD.stream(), Arrays.stream(WorkloadSetting.values()).map(WorkloadSetting::label))
        .allMatch(field -> Objects.equals(fields.get(field), other.fields.get(field)));
  }

  /** Its fields that not all of these share; failing that, its model. */
  String nameAmong(Collection<Deployment> all) {
    String name =
        fields.entrySet().stream()
            .filter(
                field ->
                    !all.stream()
                        .allMatch(
                            other -> field.getValue().equals(other.fields.get(field.getKey()))))
            .map(Object::toString)
            .collect(Collectors.joining(", "));
    return name.isEmpty() ? fields.getOrDefault("model", "unknown model") : name;
  }
}
