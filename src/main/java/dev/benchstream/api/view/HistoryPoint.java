package dev.benchstream.api.view;

import dev.benchstream.catalog.StoredRun;
import dev.benchstream.schemas.metric.Figure;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.run.Validity;
import dev.benchstream.schemas.verdict.Comparison;
import dev.benchstream.schemas.verdict.Ruling;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One run of a series, small enough to send a thousand.
 *
 * @param values the usual figures and every judged one, by name
 */
public record HistoryPoint(
    String run,
    Instant time,
    Validity validity,
    @Nullable Ruling verdict,
    boolean excluded,
    @Nullable String toolVersion,
    Map<String, String> labels,
    Map<String, Double> values,
    List<Comparison> comparisons) {

  public static final List<Figure> FIGURES =
      Stream.of(
              "output_token_throughput",
              "request_throughput",
              "output_token_throughput_per_user",
              "time_to_first_token.p50",
              "time_to_first_token.p99",
              "inter_token_latency.p50",
              "inter_token_latency.p99",
              "request_latency.p50",
              "request_latency.p99",
              "request_error_rate")
          .map(Figure::parse)
          .toList();

  public static HistoryPoint of(StoredRun stored) {
    Run run = stored.run();
    RunView view = RunView.of(stored);
    List<Comparison> comparisons =
        stored.verdict() == null ? List.of() : stored.verdict().comparisons();
    Map<String, Double> values = new TreeMap<>();
    Stream.concat(FIGURES.stream(), comparisons.stream().map(Comparison::metric))
        .forEach(figure -> values.computeIfAbsent(figure.toString(), unused -> run.value(figure)));
    return new HistoryPoint(
        run.id(),
        run.time(),
        run.validity(),
        view.verdict(),
        view.excluded(),
        run.toolVersion(),
        run.labels(),
        values,
        comparisons);
  }
}
