package dev.benchstream.schemas;

import org.jspecify.annotations.Nullable;

/**
 * What happened in a span of a run's own time. A request belongs to the span in which it ended.
 *
 * @param requests successes and failures
 * @param requestRate successes per second
 * @param tokenRate output tokens per second
 * @param errorRate percent of {@code requests}
 * @param inFlight the mean over the span, among the requests reported so far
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

  /** Milliseconds. */
  public record Percentiles(double p50, double p90, double p99) {}
}
