package dev.benchstream.pipeline;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongSupplier;

/**
 * Whether one stage gets on, and how far it is. A stage makes progress when it finishes some work,
 * or finds that there is none. It is stuck after a minute without, or three failures in a row.
 */
public final class StageHealth {
  private static final Duration LONGEST_PAUSE = Duration.ofMinutes(1);
  private static final int MOST_FAILURES = 2;

  private final LongSupplier nanos;
  private final Counter restarts;
  private final AtomicInteger failures = new AtomicInteger();
  private volatile long progressed;
  private volatile boolean waiting;
  private volatile double lag = Double.NaN;
  private volatile double position = Double.NaN;

  StageHealth(String stage, MeterRegistry meters, LongSupplier nanos) {
    this.nanos = nanos;
    progressed = nanos.getAsLong();
    restarts =
        Counter.builder("benchstream.stage.restarts")
            .tag("stage", stage)
            .description("Failures after which a stage of this server started again")
            .register(meters);
    Gauge.builder("benchstream.stage.stuck", () -> isStuck() ? 1 : 0)
        .tag("stage", stage)
        .description("1 while a stage keeps failing, or has made no progress for a minute")
        .register(meters);
    Gauge.builder("benchstream.stage.position.records", () -> position)
        .tag("stage", stage)
        .description(
            "The sum of the offsets before which a stage of this server has dealt with everything")
        .register(meters);
    Gauge.builder("benchstream.lag.records", () -> lag)
        .tag("stage", stage)
        .description("Kafka records that a stage of this server has yet to deal with")
        .register(meters);
  }

  public void progressed() {
    progressed = nanos.getAsLong();
    failures.set(0);
  }

  public void failed() {
    failures.incrementAndGet();
    restarts.increment();
    lag = Double.NaN;
    position = Double.NaN;
  }

  /** Waiting for the catalog to catch up is no fault of this stage. */
  public void waiting(boolean forTheCatalog) {
    if (waiting != forTheCatalog) {
      progressed = nanos.getAsLong();
      waiting = forTheCatalog;
    }
  }

  /** NaN if it is unknown. */
  public void lag(double records) {
    lag = records;
  }

  /** 0 for a stage whose work is another server's at present; NaN if it is unknown. */
  public void position(double offsets) {
    position = offsets;
  }

  public double position() {
    return position;
  }

  boolean isStuck() {
    return !waiting
        && (failures.get() > MOST_FAILURES
            || nanos.getAsLong() - progressed > LONGEST_PAUSE.toNanos());
  }
}
