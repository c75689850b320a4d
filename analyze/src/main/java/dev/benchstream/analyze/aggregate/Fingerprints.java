package dev.benchstream.analyze.aggregate;

import static java.util.Objects.requireNonNull;

import dev.benchstream.schemas.metric.Distribution;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.run.Ids;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What every form of one run shares: a few figures, to the two decimals that a CSV or a log keeps.
 */
final class Fingerprints {
  /** Their result blocks have no least or greatest latency. */
  private static final Set<String> LOGGING_TOOLS = Set.of("vllm", "sglang", "trtllm");

  private Fingerprints() {}

  static @Nullable String ofFigures(String tool, Map<Metric, Distribution> metrics) {
    if (LOGGING_TOOLS.contains(tool)) {
      return of(
          Stream.of(
                  Metric.BENCHMARK_DURATION,
                  Metric.OUTPUT_TOKEN_THROUGHPUT,
                  Metric.TIME_TO_FIRST_TOKEN)
              .map(metrics::get)
              .map(distribution -> distribution == null ? null : distribution.avg())
              .toList());
    }
    Distribution latency = metrics.get(Metric.REQUEST_LATENCY);
    // Constant latencies are too plain to tell one run from another.
    return latency == null || Objects.equals(latency.min(), latency.max())
        ? null
        : of(Arrays.asList(latency.min(), latency.max(), latency.avg()));
  }

  private static @Nullable String of(List<@Nullable Double> figures) {
    if (figures.stream().anyMatch(Objects::isNull)) {
      return null;
    }
    return Ids.of(
        figures.stream()
            .map(
                value ->
                    new BigDecimal(requireNonNull(value))
                        .setScale(2, RoundingMode.HALF_EVEN)
                        .toPlainString())
            .toArray(String[]::new));
  }
}
