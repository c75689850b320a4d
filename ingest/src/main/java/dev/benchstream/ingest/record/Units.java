package dev.benchstream.ingest.record;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The ways in which people write the catalogue's units. */
public final class Units {
  private static final Map<String, Double> NANOS =
      Map.of("ns", 1.0, "us", 1e3, "ms", 1e6, "s", 1e9, "min", 6e10);

  /** From each spelling to the short one. */
  private static final Map<String, String> WORDS =
      Stream.of(
              "ns nsec nanoseconds",
              "us \u00b5s \u03bcs usec microseconds",
              "ms msec millis millisecond milliseconds",
              "s sec secs second seconds",
              "min minute minutes",
              "tokens t tok toks token",
              "requests req reqs request queries op ops iter it",
              "tokens/s tps",
              "requests/s rps qps")
          .map(spellings -> List.of(spellings.split(" ")))
          .flatMap(words -> words.stream().map(word -> Map.entry(word, words.get(0))))
          .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));

  private Units() {}

  /** From a unit as it is written to the catalogue's; empty if it measures something else. */
  public static Optional<DoubleUnaryOperator> conversion(String written, String wanted) {
    if (written.equals(wanted)) {
      return Optional.of(DoubleUnaryOperator.identity());
    }
    List<String> from = parts(written);
    List<String> to = parts(wanted);
    if (from.size() == 2
        && NANOS.containsKey(from.get(0))
        && Set.of("requests", "tokens").contains(from.get(1))) {
      from = from.subList(0, 1); // A time for each iteration or token is a time.
    }
    if (from.size() != to.size()) {
      return Optional.empty();
    }
    double times = 1;
    double over = 1;
    for (int i = 0; i < from.size(); i++) {
      Double own = NANOS.get(from.get(i));
      Double other = NANOS.get(to.get(i));
      if (own != null && other != null) {
        times *= i == 0 ? own : other;
        over *= i == 0 ? other : own;
      } else if (!from.get(i).equals(to.get(i))) {
        return Optional.empty();
      }
    }
    // A power of ten below 1 is not exact, so that case divides.
    double ratio = Math.max(times, over) / Math.min(times, over);
    return Optional.of(times >= over ? value -> value * ratio : value -> value / ratio);
  }

  private static List<String> parts(String unit) {
    return Stream.of(unit.toLowerCase(Locale.ROOT).split("/|[ _]per[ _]"))
        .map(String::strip)
        .flatMap(word -> Stream.of(WORDS.getOrDefault(word, word).split("/")))
        .toList();
  }
}
