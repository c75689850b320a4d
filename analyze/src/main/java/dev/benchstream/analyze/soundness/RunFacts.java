package dev.benchstream.analyze.soundness;

import dev.benchstream.analyze.stats.RunStatistics;
import dev.benchstream.analyze.stats.Traffic;
import dev.benchstream.schemas.event.Request;
import dev.benchstream.schemas.metric.Distribution;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.metric.SoundnessFigure;
import dev.benchstream.schemas.metric.Stat;
import dev.benchstream.schemas.run.Description;
import dev.benchstream.schemas.run.RequestCounts;
import dev.benchstream.schemas.run.Summary;
import dev.benchstream.schemas.run.WorkloadSetting;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What the soundness rules look at.
 *
 * @param records null for a run known only by its summary
 * @param partial some of the run's records are known to be missing
 */
public record RunFacts(
    Description description,
    RequestCounts requests,
    Map<String, Long> errors,
    Map<Metric, Distribution> metrics,
    @Nullable RunStatistics records,
    @Nullable Summary summary,
    boolean partial) {

  // Two decimals of a CSV's request throughput.
  private static final double ROUNDING = 0.005;

  @Nullable Double average(Metric metric) {
    return value(metric, Stat.AVG);
  }

  @Nullable Double value(Metric metric, Stat stat) {
    Distribution distribution = metrics.get(metric);
    return distribution == null ? null : distribution.get(stat);
  }

  @Nullable Double figure(SoundnessFigure figure) {
    return figure(figure.key());
  }

  @Nullable Double figure(String key) {
    Distribution told = summary == null ? null : summary.metrics().get(key);
    return told == null ? null : told.avg();
  }

  @Nullable String setting(WorkloadSetting setting) {
    return description.labels().get(setting.label());
  }

  /** Null unless the requests have timestamps. */
  @Nullable Traffic traffic() {
    return records == null || records.timeline().isEmpty() ? null : records.traffic();
  }

  @Nullable Double seconds() {
    Double duration = average(Metric.BENCHMARK_DURATION);
    Double throughput = average(Metric.REQUEST_THROUGHPUT);
    if (duration != null || throughput == null || throughput <= 0 || requests.ok() == null) {
      return duration;
    }
    return requests.ok() / (1 - droppedShare()) / throughput;
  }

  /** From its parts where the tool leaves it out, as vLLM does by default. */
  @Nullable Double meanLatencyMillis() {
    Double latency = average(Metric.REQUEST_LATENCY);
    Double firstToken = average(Metric.TIME_TO_FIRST_TOKEN);
    Double perToken = average(Metric.INTER_TOKEN_LATENCY);
    Double length = average(Metric.OUTPUT_SEQUENCE_LENGTH);
    if (latency != null || firstToken == null || perToken == null || length == null) {
      return latency;
    }
    return firstToken + perToken * (length - 1);
  }

  /**
   * The share of a metric's values that are below the limit. From a summary it is the highest
   * percentile that is, and so may be too low.
   */
  double shareBelow(Metric metric, double limit) {
    double told = 0;
    for (Stat stat : Stat.PERCENTILES) {
      Double value = value(metric, stat);
      told = value != null && value < limit ? Math.max(told, stat.percent() / 100.0) : told;
    }
    return told == 0 || records == null ? told : Math.max(told, records.shareBelow(metric, limit));
  }

  /** The share of replies that genai-perf left out of its latency and token figures as empty. */
  double droppedShare() {
    if (records != null) {
      long empty = records.count(Request.Outcome.EMPTY);
      return empty == 0 ? 0 : (double) empty / (empty + records.count(Request.Outcome.OK));
    }
    Double replies = average(Metric.REQUEST_THROUGHPUT);
    Double tokens = average(Metric.OUTPUT_TOKEN_THROUGHPUT);
    Double length = average(Metric.OUTPUT_SEQUENCE_LENGTH);
    if (description.recordsFailures()
        || replies == null
        || tokens == null
        || length == null
        || length <= 0) {
      return 0;
    }
    // Its request throughput counts every reply, its token throughput only those with content.
    double kept = tokens / length;
    return replies - ROUNDING > kept * 1.02 && kept > 0 ? 1 - kept / replies : 0;
  }

  /** How many measured requests were sent, as far as can be told. */
  @Nullable Long attempts() {
    if (requests.ok() == null) {
      return description.plan().requests();
    }
    long replies =
        records != null
            ? requests.ok() + records.count(Request.Outcome.EMPTY)
            : Math.round(requests.ok() / (1 - droppedShare()));
    return replies
        + Objects.requireNonNullElse(requests.failed(), 0L)
        + Objects.requireNonNullElse(requests.cancelled(), 0L);
  }
}
