package dev.benchstream.analyze.internal.sweep;

import java.time.Duration;
import java.time.Instant;
import java.util.Set;

/**
 * A doubtful build, for which the other sweeps of its commit were asked. Its ruling may change with
 * their runs up to {@link #until}.
 *
 * @param asked the sweeps that had run the commit
 */
public record Inquiry(String commit, Instant time, Set<String> asked) {
  /** How far apart two builds of one commit may be, and still be of one night. */
  private static final Duration NEAR = Duration.ofHours(12);

  public Instant from() {
    return time.minus(NEAR);
  }

  public Instant until() {
    return time.plus(NEAR);
  }
}
