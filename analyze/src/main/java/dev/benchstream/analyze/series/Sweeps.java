package dev.benchstream.analyze.series;

import dev.benchstream.schemas.run.Ids;
import dev.benchstream.schemas.run.WorkloadSetting;
import dev.benchstream.schemas.verdict.Series;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A sweep is the series that differ only in load and lengths, and in the tool that measured them.
 */
public final class Sweeps {
  private static final Set<String> AXES =
      Set.of(
          "load", "concurrency", "request_rate", "input_tokens", "output_tokens", "length_spread");

  private static final List<String> LOADS =
      List.of(
          "request_rate",
          "concurrency",
          WorkloadSetting.USERS.label(),
          WorkloadSetting.SWEEP_POSITION.label());
  private static final Pattern NUMBER = Pattern.compile("\\d+(\\.\\d+)?");

  private Sweeps() {}

  public static String idOf(Series series) {
    Stream<String> shared =
        new TreeMap<>(series.identity())
            .entrySet().stream()
                .filter(field -> !isAxis(field.getKey()))
                .flatMap(field -> Stream.of(field.getKey(), field.getValue()));
    return Ids.of(
        Stream.concat(
                Stream.of(series.cluster(), Objects.requireNonNullElse(series.branch(), "")),
                shared)
            .toArray(String[]::new));
  }

  /** The same for the series of a sweep that differ only in load. */
  public static Map<String, String> curveOf(Series series) {
    Map<String, String> fields = series.fields();
    fields.remove("series");
    LOADS.stream().filter(fields::containsKey).findFirst().ifPresent(fields::remove);
    return fields;
  }

  private static boolean isAxis(String field) {
    return AXES.contains(field) || WorkloadSetting.variesAlongSweep(field);
  }

  /** The request rate, or what else orders a sweep's points; NaN for a load that has no number. */
  public static double loadOf(Series series) {
    return LOADS.stream()
        .map(series.identity()::get)
        .filter(load -> load != null && NUMBER.matcher(load).matches())
        .mapToDouble(Double::parseDouble)
        .findFirst()
        .orElse(Double.NaN);
  }
}
