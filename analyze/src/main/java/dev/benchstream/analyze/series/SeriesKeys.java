package dev.benchstream.analyze.series;

import dev.benchstream.analyze.policy.Policy;
import dev.benchstream.schemas.Ids;
import dev.benchstream.schemas.Run;
import dev.benchstream.schemas.Series;
import dev.benchstream.schemas.text.Text;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.StringJoiner;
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
    SortedMap<String, String> identity = run.workload().fields();
    identity.computeIfPresent(
        "model", (key, name) -> policy.modelAliases().getOrDefault(name, name));
    List<String> labels = new ArrayList<>();
    for (String key : policy.allIdentityLabels()) {
      String value = label(run, key);
      if (value != null) {
        identity.put(key, key.equals("gpus") ? count(value) : value);
        labels.add(key);
      }
    }
    String workloadId =
        Ids.of(
            identity.entrySet().stream()
                .flatMap(e -> Stream.of(e.getKey(), e.getValue()))
                .toArray(String[]::new));
    return scoped(
        workloadId,
        name(identity, labels),
        run.cluster(),
        label(run, "branch"),
        run.tool(),
        Collections.unmodifiableMap(identity));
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
        : Optional.of(List.of(pullRequest, commit));
  }

  /** A blank value counts as none: it is what an unset CI variable expands to. */
  public static @Nullable String label(Run run, String key) {
    String value = run.labels().get(key);
    return value == null || value.isBlank() ? null : value.strip();
  }

  private static String count(String value) {
    return NUMBER.matcher(value).matches() ? Text.exact(Double.parseDouble(value)) : value;
  }

  private static String name(Map<String, String> identity, List<String> labels) {
    StringJoiner name = new StringJoiner(", ");
    name.add(identity.getOrDefault("model", "unknown model"));
    if (identity.containsKey("request_rate")) {
      name.add(identity.get("request_rate") + " req/s");
    }
    if (identity.containsKey("concurrency")) {
      name.add("concurrency " + identity.get("concurrency"));
    } else if (Set.of("fixed_schedule", "unlimited").contains(identity.getOrDefault("load", ""))) {
      name.add(identity.getOrDefault("load", "").replace('_', ' '));
    }
    if (identity.containsKey("input_tokens") || identity.containsKey("output_tokens")) {
      name.add(
          identity.getOrDefault("input_tokens", "?")
              + "/"
              + identity.getOrDefault("output_tokens", "?")
              + " tokens");
    }
    if (!identity.getOrDefault("dataset", "synthetic").equals("synthetic")) {
      name.add(identity.get("dataset"));
    }
    if ("false".equals(identity.get("streaming"))) {
      name.add("not streaming");
    }
    labels.forEach(key -> name.add(key + "=" + identity.get(key)));
    return name.toString();
  }
}
