package dev.benchstream.analyze.validity;

import dev.benchstream.analyze.stats.RunStatistics;
import dev.benchstream.schemas.Description;
import dev.benchstream.schemas.Distribution;
import dev.benchstream.schemas.Metric;
import dev.benchstream.schemas.Request;
import dev.benchstream.schemas.RequestCounts;
import dev.benchstream.schemas.Summary;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What the soundness rules look at.
 *
 * @param records null for a run known only by its summary
 * @param partial some of the run's records are known to be missing
 */
public record Evidence(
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
    Distribution distribution = metrics.get(metric);
    return distribution == null ? null : distribution.avg();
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
