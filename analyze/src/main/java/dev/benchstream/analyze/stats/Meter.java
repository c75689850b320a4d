package dev.benchstream.analyze.stats;

import dev.benchstream.schemas.Activity;
import org.jspecify.annotations.Nullable;

/** Adds up one span of a run's time. */
final class Meter {
  private static final double NANOS_PER_SECOND = 1e9;

  private final Sample firstToken = Sample.quick();
  private final Sample interToken = Sample.quick();
  private final Sample latency = Sample.quick();
  private long ok;
  private long failed;
  private long tokens;
  private long withTokens;
  private long busyMicros;

  /** A value that was not measured is NaN. */
  void succeeded(
      float firstTokenMillis, float interTokenMillis, float latencyMillis, float outputTokens) {
    ok++;
    addKnown(firstToken, firstTokenMillis);
    addKnown(interToken, interTokenMillis);
    addKnown(latency, latencyMillis);
    if (!Float.isNaN(outputTokens)) {
      tokens += Math.round(outputTokens);
      withTokens++;
    }
  }

  void failed() {
    failed++;
  }

  /** Some request was in flight for this long within the span. */
  void busy(long nanos) {
    busyMicros += nanos / 1000;
  }

  Activity over(long spanNanos, boolean failuresRecorded) {
    double seconds = spanNanos / NANOS_PER_SECOND;
    boolean timed = spanNanos > 0;
    long requests = ok + failed;
    return new Activity(
        seconds,
        requests,
        timed ? ok / seconds : null,
        timed && withTokens == ok ? tokens / seconds : null,
        failuresRecorded && requests > 0 ? 100.0 * failed / requests : null,
        timed ? busyMicros / 1e6 / seconds : null,
        percentiles(firstToken),
        percentiles(interToken),
        percentiles(latency));
  }

  private static void addKnown(Sample sample, float value) {
    if (!Float.isNaN(value)) {
      sample.add(value);
    }
  }

  private static Activity.@Nullable Percentiles percentiles(Sample sample) {
    if (sample.count() == 0) {
      return null;
    }
    Quantiles quantiles = sample.quantiles();
    return new Activity.Percentiles(quantiles.at(50), quantiles.at(90), quantiles.at(99));
  }
}
