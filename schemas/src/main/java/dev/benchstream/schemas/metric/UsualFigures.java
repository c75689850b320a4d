package dev.benchstream.schemas.metric;

import java.util.List;
import java.util.stream.Stream;

/** The figures that a table of runs or loads has, unless others are asked for. */
public final class UsualFigures {
  public static final List<Metric> LATENCIES =
      List.of(Metric.TIME_TO_FIRST_TOKEN, Metric.INTER_TOKEN_LATENCY, Metric.REQUEST_LATENCY);

  public static final List<Figure> ALL =
      Stream.concat(
              Stream.of(
                      Metric.OUTPUT_TOKEN_THROUGHPUT,
                      Metric.TOTAL_TOKEN_THROUGHPUT,
                      Metric.REQUEST_THROUGHPUT,
                      Metric.OUTPUT_TOKEN_THROUGHPUT_PER_USER,
                      Metric.REQUEST_ERROR_RATE,
                      Metric.INPUT_SEQUENCE_LENGTH,
                      Metric.OUTPUT_SEQUENCE_LENGTH)
                  .map(metric -> new Figure(metric, Stat.AVG)),
              LATENCIES.stream()
                  .flatMap(
                      metric ->
                          Stream.of(Stat.AVG, Stat.P50, Stat.P90, Stat.P95, Stat.P99)
                              .map(stat -> new Figure(metric, stat))))
          .toList();

  private UsualFigures() {}
}
