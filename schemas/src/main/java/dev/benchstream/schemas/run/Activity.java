package dev.benchstream.schemas.run;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What happened in a span of a run's own time. A request and its latencies belong to the span in
 * which it ended, its tokens to those in which they were made.
 *
 * @param requests successes and failures
 * @param requestRate successes per second
 * @param tokenRate output tokens per second
 * @param errorRate percent of {@code requests}
 * @param inFlight the mean over the span
 */
public record Activity(
    double seconds,
    long requests,
    @Nullable Double requestRate,
    @Nullable Double tokenRate,
    @Nullable Double errorRate,
    @Nullable Double inFlight,
    @Nullable Percentiles timeToFirstToken,
    @Nullable Percentiles interTokenLatency,
    @Nullable Percentiles requestLatency) {

  /** A span of which nothing was heard. Requests may be in flight, so its rates are not 0. */
  public static Activity silence(Duration span) {
    return new Activity((double) span.toSeconds(), 0, null, null, null, null, null, null, null);
  }

  /** Milliseconds. */
  public record Percentiles(double p50, double p90, double p99) {}
}
