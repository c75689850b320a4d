package dev.benchstream.live;

import dev.benchstream.ingest.find.FailedAttempt;
import java.util.List;

/**
 * How a wrapped benchmark ended.
 *
 * @param failures the runs that it never made
 */
public record Ending(How how, List<FailedAttempt> failures) {
  /** What was left undone by a benchmark that was stopped on purpose did not fail. */
  public enum How {
    SUCCEEDED,
    FAILED,
    STOPPED
  }
}
