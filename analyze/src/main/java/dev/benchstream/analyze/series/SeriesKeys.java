package dev.benchstream.analyze.series;

import dev.benchstream.analyze.policy.Policy;
import dev.benchstream.schemas.run.Commits;
import dev.benchstream.schemas.run.Ids;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.run.Workload;
import dev.benchstream.schemas.run.WorkloadSetting;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.verdict.Series;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Says which series a run belongs to. Series ids are stored, so their derivation must not change.
 */
public final class SeriesKeys {
  private static final Pattern NUMBER = Pattern.compile("\\d{1,9}(\\.\\d{1,9})?");

  private static final List<String> DATA =
      List.of("dataset", "input_tokens", "output_tokens", "length_spread");

  /** By model, and then by concurrency. */
  public static final Comparator<Series> ORDER =
      Comparator.<Series, String>comparing(series -> series.identity().getOrDefault("model", ""))
          .thenComparingInt(series -> series.identity().getOrDefault("concurrency", "").length())
          .thenComparing(Series::name)
          .thenComparing(Series::cluster)
          .thenComparing(Series::id);

  private SeriesKeys() {}

  /** Every run has a series, even one too vaguely described to be judged on speed. */
  public static Series of(Run run, Policy policy) {
    return of(run.cluster(), run.tool(), run.workload(), run.labels(), policy);
  }

  public static Series of(
      String cluster, String tool, Workload workload, Map<String, String> given, Policy policy) {
    Map<String, String> identity = workload.fields();
    identity.computeIfPresent(
        "model", (key, name) -> policy.modelAliases().getOrDefault(name, name));
    for (String key : policy.allIdentityLabels()) {
      String value = label(given, key);
      if (value != null) {
        identity.put(key, key.equals("gpus") ? count(value) : value);
      }
    }
    for (WorkloadSetting setting : WorkloadSetting.values()) {
      identity.compute(setting.label(), (key, none) -> label(given, key));
    }
    if (identity.containsKey(WorkloadSetting.SWEEP_POSITION.label())) {
      identity.remove("request_rate");
    }
    List<String> labels =
        policy.allIdentityLabels().stream().filter(identity::containsKey).toList();
    return scoped(
        workloadId(identity),
        SeriesNames.of(identity, labels),
        cluster,
        label(given, "branch"),
        tool,
        Collections.unmodifiableMap(identity));
  }

  private static String workloadId(Map<String, String> identity) {
    return Ids.of(
        identity.entrySet().stream()
            .sorted(Map.Entry.comparingByKey())
            .flatMap(e -> Stream.of(e.getKey(), e.getValue()))
            .toArray(String[]::new));
  }

  /**
   * The series in which a publisher that reads fewer settings files the same runs, the likeliest
   * first. They need not exist, and bear this series' name.
   */
  public static List<Series> predecessors(Series series) {
    Map<String, String> identity = new TreeMap<>(series.identity());
    Set<Map<String, String>> earlier = new LinkedHashSet<>();
    identity.keySet().removeIf(WorkloadSetting::isLabel);
    earlier.add(new TreeMap<>(identity));
    if (series.tool().equals("guidellm")) {
      identity.remove("endpoint_type");
      identity.remove("streaming", "false");
      identity.computeIfPresent("dataset", (key, name) -> name.equals("synthetic") ? name : null);
      earlier.add(new TreeMap<>(identity));
      if (identity.containsKey("request_rate")) {
        identity.remove("concurrency");
        earlier.add(new TreeMap<>(identity));
      }
      identity.keySet().removeAll(DATA);
    } else if (series.tool().equals("sglang")) {
      identity.replace("streaming", "true");
    } else if (series.tool().equals("vllm")) {
      identity.computeIfPresent(
          "endpoint_type",
          (key, kind) -> Set.of("chat", "embeddings").contains(kind) ? kind : "completions");
      earlier.add(new TreeMap<>(identity));
      identity.keySet().removeAll(DATA);
    }
    earlier.add(identity);
    return earlier.stream()
        .filter(fields -> !fields.equals(series.identity()))
        .map(
            fields ->
                scoped(
                    workloadId(fields),
                    series.name(),
                    series.cluster(),
                    series.branch(),
                    series.tool(),
                    Collections.unmodifiableMap(fields)))
        .toList();
  }

  /** The series that the same runs would be in with another {@code branch} label, or with none. */
  public static Series onBranch(Series series, @Nullable String branch) {
    return scoped(
        series.workloadId(),
        series.name(),
        series.cluster(),
        branch,
        series.tool(),
        series.identity());
  }

  private static Series scoped(
      String workloadId,
      String name,
      String cluster,
      @Nullable String branch,
      String tool,
      Map<String, String> identity) {
    return new Series(
        Ids.of(workloadId, cluster, Objects.requireNonNullElse(branch, ""), tool),
        workloadId,
        name,
        cluster,
        branch,
        tool,
        identity);
  }

  /** The runs of each series, in the order given; series in {@link #ORDER}. */
  public static SortedMap<Series, List<Run>> group(List<Run> runs, Policy policy) {
    return runs.stream()
        .collect(
            Collectors.groupingBy(
                run -> of(run, policy), () -> new TreeMap<>(ORDER), Collectors.toList()));
  }

  /** The fields without which runs cannot be told to be alike; empty when the series has them. */
  public static List<String> missingFields(Series series) {
    return Stream.of("model", "load")
        .filter(field -> !series.identity().containsKey(field))
        .toList();
  }

  /** Whether the run measured a proposed change, and so must never feed a baseline. */
  public static boolean isPullRequest(Run run) {
    return label(run, "pr") != null;
  }

  /** What reruns of one proposed change share: their pull request and commit. */
  public static Optional<List<String>> proposal(Run run) {
    String pullRequest = label(run, "pr");
    String commit = label(run, "commit");
    return pullRequest == null || commit == null
        ? Optional.empty()
        : Optional.of(List.of(pullRequest, Commits.key(commit)));
  }

  /** A blank value counts as none: it is what an unset CI variable expands to. */
  public static @Nullable String label(Run run, String key) {
    return label(run.labels(), key);
  }

  private static @Nullable String label(Map<String, String> labels, String key) {
    String value = labels.get(key);
    return value == null || value.isBlank() ? null : value.strip();
  }

  private static String count(String value) {
    return NUMBER.matcher(value).matches() ? Text.exact(Double.parseDouble(value)) : value;
  }
}
