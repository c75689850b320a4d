package dev.benchstream.server;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;

/** The real time, plus whatever a test has skipped. */
public final class MovableClock extends Clock {
  private volatile Duration offset;

  public MovableClock(Instant start) {
    offset = Duration.between(Instant.now(), start);
  }

  public synchronized void skip(Duration time) {
    offset = offset.plus(time);
  }

  @Override
  public Instant instant() {
    return Instant.now().plus(offset);
  }

  @Override
  public ZoneId getZone() {
    return ZoneOffset.UTC;
  }

  @Override
  public Clock withZone(ZoneId zone) {
    throw new UnsupportedOperationException();
  }
}
