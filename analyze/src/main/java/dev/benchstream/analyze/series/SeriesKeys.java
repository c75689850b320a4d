package dev.benchstream.analyze.series;

import dev.benchstream.analyze.policy.Policy;
import dev.benchstream.schemas.Ids;
import dev.benchstream.schemas.Run;
import dev.benchstream.schemas.Series;
import dev.benchstream.schemas.text.Text;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Says which series a run belongs to. Series ids are stored, so their derivation must not change.
 */
public final class SeriesKeys {
  private static final Pattern NUMBER = Pattern.compile("\\d{1,9}(\\.\\d{1,9})?");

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
    String branch = label(run, "branch");
    return new Series(
        Ids.of(workloadId, run.cluster(), Objects.requireNonNullElse(branch, ""), run.tool()),
        workloadId,
        name(identity, labels),
        run.cluster(),
        branch,
        run.tool(),
        Collections.unmodifiableMap(identity));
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
    } else if (identity.containsKey("load") && !identity.containsKey("request_rate")) {
      name.add(identity.get("load").replace('_', ' '));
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
