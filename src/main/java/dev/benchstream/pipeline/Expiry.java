package dev.benchstream.pipeline;

import dev.benchstream.kafka.Batch;
import dev.benchstream.kafka.Message;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

/**
 * Remembers where events expired before they could be read again. A run that was open then has had
 * an event within the run timeout of the first that survives, and may lack its beginning.
 */
final class Expiry {
  private record Gap(long lastExpired, Instant doubtUntil) {}

  private final Duration runTimeout;
  private final Map<Integer, Gap> gaps = new HashMap<>();

  Expiry(Duration runTimeout) {
    this.runTimeout = runTimeout;
  }

  void note(Batch batch) {
    gaps.keySet().removeAll(batch.lost());
    batch
        .afterGaps()
        .forEach(
            first ->
                gaps.put(
                    first.partition(), new Gap(first.offset() - 1, first.time().plus(runTimeout))));
  }

  /** Where the run of this event may have begun, if no earlier event of it has been seen. */
  long earliestStart(Message event) {
    Gap gap = gaps.get(event.partition());
    return gap == null || event.time().isAfter(gap.doubtUntil())
        ? event.offset()
        : Math.min(event.offset(), gap.lastExpired());
  }
}
