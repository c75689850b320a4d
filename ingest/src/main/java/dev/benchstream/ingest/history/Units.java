package dev.benchstream.ingest.history;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The ways in which people write the catalogue's units. */
final class Units {
  private static final Map<String, Double> MILLIS =
      Map.of("ns", 1e-6, "us", 1e-3, "ms", 1.0, "s", 1e3, "min", 6e4);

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

  /**
   * What a value is multiplied by to be in the catalogue's unit; empty if it measures something
   * else.
   */
  static Optional<Double> factor(String written, String wanted) {
    List<String> from = parts(written);
    List<String> to = parts(wanted);
    if (from.size() == 2
        && MILLIS.containsKey(from.get(0))
        && Set.of("requests", "tokens").contains(from.get(1))) {
      from = from.subList(0, 1); // A time for each iteration or token is a time.
    }
    if (from.size() != to.size()) {
      return Optional.empty();
    }
    double factor = 1;
    for (int i = 0; i < from.size(); i++) {
      Double own = MILLIS.get(from.get(i));
      Double other = MILLIS.get(to.get(i));
      if (own != null && other != null) {
        factor *= i == 0 ? own / other : other / own;
      } else if (!from.get(i).equals(to.get(i))) {
        return Optional.empty();
      }
    }
    return Optional.of(factor);
  }

  private static List<String> parts(String unit) {
    return Stream.of(unit.toLowerCase(Locale.ROOT).split("/|[ _]per[ _]"))
        .map(String::strip)
        .flatMap(word -> Stream.of(WORDS.getOrDefault(word, word).split("/")))
        .toList();
  }
}
