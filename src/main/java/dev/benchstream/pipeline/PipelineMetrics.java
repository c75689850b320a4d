package dev.benchstream.pipeline;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;

/** The pipeline's own figures for {@code /metrics}. */
final class PipelineMetrics {
  final Counter records;
  final Counter duplicates;
  final Counter rejections;
  final Counter judgedRuns;
  final AtomicLong openRuns = new AtomicLong();
  final AtomicLong seriesToJudge = new AtomicLong();
  final AtomicLong unjudgeableSeries = new AtomicLong();
  private final AtomicBoolean judging = new AtomicBoolean();

  PipelineMetrics(MeterRegistry meters) {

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
    judgedRuns =
        Counter.builder("benchstream.judged.runs")
            .description("Runs that the judge has gone through, each time that it did")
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
    Gauge.builder("benchstream.judge.unjudgeable.series", unjudgeableSeries::get)
        .description("Series on which the judge failed, so that their new runs have no verdict")
        .register(meters);
  }

  /** The judge's figures are those of the server in charge, and 0 on the others. */
  void judging(boolean inCharge) {
    judging.set(inCharge);
    seriesToJudge.set(0);
    unjudgeableSeries.set(0);
  }
}
