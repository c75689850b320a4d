package dev.benchstream.pipeline;

import java.time.Duration;
import java.util.function.LongSupplier;

/**
 * Waits for a pause in a burst of changes, but not for ever. It has settled until it is touched.
 */
final class Debouncer {
  private final long pauseNanos;
  private final long longestNanos;
  private final LongSupplier nanos;
  private volatile long since;
  private volatile long touched;

  Debouncer(Duration pause, Duration longest, LongSupplier nanos) {
    pauseNanos = pause.toNanos();
    longestNanos = longest.toNanos();
    this.nanos = nanos;
    since = nanos.getAsLong();
    touched = since - pauseNanos;
  }

  /** Something has changed. */
  void touch() {
    touched = nanos.getAsLong();
  }

  /** The longest wait counts from now. */
  void restart() {
    since = nanos.getAsLong();
  }

  boolean hasSettled() {
    long now = nanos.getAsLong();
    return now - touched >= pauseNanos || now - since >= longestNanos;
  }
}
