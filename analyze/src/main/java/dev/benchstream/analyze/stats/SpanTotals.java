package dev.benchstream.analyze.stats;

import org.jspecify.annotations.Nullable;

/**
 * What requests did within one span of time, whenever they ended. The sums are whole numbers, so
 * that the order of arrival cannot change them.
 */
final class SpanTotals {
  private static final double PARTS_PER_TOKEN = 1000;

  private long busyMicros;
  private long tokenParts;
  private long withoutTokens;

  /** A request was in flight for this long, and made these tokens: NaN if they are unknown. */
  void add(long nanos, double tokens) {
    busyMicros += nanos / 1000;
    if (Double.isNaN(tokens)) {
      withoutTokens++;
    } else {
      tokenParts += Math.round(tokens * PARTS_PER_TOKEN);
    }
  }

  /** Without that of a part of the span. */
  SpanTotals less(SpanTotals part) {
    SpanTotals rest = new SpanTotals();
    rest.busyMicros = busyMicros - part.busyMicros;
    rest.tokenParts = tokenParts - part.tokenParts;
    rest.withoutTokens = withoutTokens;
    return rest;
  }

  /** {@code lasting} is false if the run's requests give no durations. */
  Rates over(long spanNanos, boolean lasting) {
    double seconds = spanNanos / 1e9;
    return spanNanos <= 0
        ? new Rates(null, null)
        : new Rates(
            lasting ? busyMicros / 1e6 / seconds : null,
            withoutTokens > 0 ? null : tokenParts / PARTS_PER_TOKEN / seconds);
  }

  /** The mean number of requests in flight, and output tokens per second. */
  record Rates(@Nullable Double inFlight, @Nullable Double tokens) {}
}
