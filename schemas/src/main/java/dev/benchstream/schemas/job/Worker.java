package dev.benchstream.schemas.job;

import dev.benchstream.schemas.run.Selector;
import dev.benchstream.schemas.verdict.Series;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A record of the workers topic: a sign of life.
 *
 * @param id new for each process
 * @param name for people
 * @param match the series that it can run
 * @param left it has said that it is leaving
 */
public record Worker(
    String id,
    String name,
    String cluster,
    @Nullable String node,
    Selector match,
    Instant seen,
    boolean left) {
  /** A worker that is silent for this long has lost its jobs. */
  public static final Duration LEASE = Duration.ofSeconds(90);

  public boolean aliveAt(Instant now) {
    return !left && now.isBefore(seen.plus(LEASE));
  }

  public boolean canRun(Series series) {
    return cluster.equals(series.cluster()) && match.matches(series.fields());
  }

  public boolean canRun(Job job) {
    return job.order().points().stream().allMatch(this::canRun);
  }
}
