package dev.benchstream.schemas.problem;

import dev.benchstream.schemas.verdict.Series;
import java.time.Instant;
import java.util.List;

/** Series of one cluster that usually report, and stopped at about the same time. */
public record Silence(String id, String cluster, List<Silent> series)
    implements ProblemEvent.Subject {
  /** A series, with the last run that it reported. */
  public record Silent(Series series, String lastRun, Instant lastTime) {}
}
