package dev.benchstream.pipeline;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;

/** The pipeline's own figures for {@code /metrics}. */
final class Gauges {
  final Counter records;
  final Counter duplicates;
  final Counter rejections;
  final AtomicLong openRuns = new AtomicLong();
  final AtomicLong seriesToJudge = new AtomicLong();
  final AtomicBoolean judging = new AtomicBoolean();
  private final MeterRegistry meters;
  private final Map<String, Double> lags = new ConcurrentHashMap<>();

  Gauges(MeterRegistry meters) {
    this.meters = meters;
    records =
        Counter.builder("benchstream.records")
            .description("Requests that this server has counted")
            .register(meters);
    duplicates =
        Counter.builder("benchstream.duplicates")
            .description("Requests that came again while their run was open")
            .register(meters);
    rejections =
        Counter.builder("benchstream.rejections")
            .description("Lines and records that this server could not read")
            .register(meters);
    Gauge.builder("benchstream.open.runs", openRuns::get)
        .description("Runs that are arriving at this server")
        .register(meters);
    Gauge.builder("benchstream.judge.in.charge", () -> judging.get() ? 1 : 0)
        .description("1 on the server that judges")
        .register(meters);
    Gauge.builder("benchstream.judge.backlog.series", seriesToJudge::get)
        .description("Series waiting to be judged")
        .register(meters);
  }

  /** An unknown lag is NaN, not 0. */
  void lag(String stage, OptionalLong lag) {
    if (lags.put(stage, lag.isPresent() ? (double) lag.getAsLong() : Double.NaN) == null) {
      Gauge.builder("benchstream.lag.records", () -> lags.getOrDefault(stage, Double.NaN))
          .tag("stage", stage)
          .description("Kafka records that a stage of this server has yet to read")
          .register(meters);
    }
  }
}
