package dev.benchstream.analyze.stats;

import dev.benchstream.schemas.run.Activity;
import org.jspecify.annotations.Nullable;

/** Adds up the requests that ended in one span of a run's time. */
final class WindowAccumulator {
  private static final double NANOS_PER_SECOND = 1e9;

  private final Sample firstToken = Sample.quick();
  private final Sample interToken = Sample.quick();
  private final Sample latency = Sample.quick();
  private long ok;
  private long failed;

  /** A value that was not measured is NaN. */
  void succeeded(float firstTokenMillis, float interTokenMillis, float latencyMillis) {
    ok++;
    addKnown(firstToken, firstTokenMillis);
    addKnown(interToken, interTokenMillis);
    addKnown(latency, latencyMillis);
  }

  void failed() {
    failed++;
  }

  Activity over(long spanNanos, SpanTotals.Rates rates, boolean failuresRecorded) {
    double seconds = spanNanos / NANOS_PER_SECOND;
    boolean timed = spanNanos > 0;
    long requests = ok + failed;
    return new Activity(
        seconds,
        requests,
        timed ? ok / seconds : null,
        rates.tokens(),
        failuresRecorded && requests > 0 ? 100.0 * failed / requests : null,
        rates.inFlight(),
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
