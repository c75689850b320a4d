package dev.benchstream.analyze.aggregate;

import dev.benchstream.schemas.event.RunEvent;
import java.util.Optional;
import java.util.function.Consumer;

/** The log that events come from, as far as the aggregator needs to look back in it. */
public interface EventLog {
  /** The events from which a result for this run has been made, if one has. */
  Optional<OffsetRange> spanOfResult(String runId);

  /** Hands over one run's events again, in order, as far as the log still has them. */
  void replay(String runId, OffsetRange span, Consumer<RunEvent> events);

  /** Whether the log has lost the start of this span to its retention. */
  default boolean hasExpired(OffsetRange span) {
    return false;
  }
}
