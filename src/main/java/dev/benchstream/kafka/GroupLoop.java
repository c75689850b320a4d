package dev.benchstream.kafka;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import reactor.core.publisher.FluxSink;

/** Reads a member's share of a topic. Held back, it keeps its place in the group. */
final class GroupLoop implements ConsumerLoop<Batch> {
  private final GroupReader reader;
  private final InFlight inFlight;
  private Map<Integer, Long> toCommit = new ConcurrentHashMap<>();

  /** By partition, the offset that should come next. */
  private final Map<Integer, Long> next = new HashMap<>();

  GroupLoop(GroupReader reader, long mostBytes) {
    this.reader = reader;
    inFlight = new InFlight(mostBytes);
  }

  @Override
  public void turn(FluxSink<Batch> sink) {
    reader.commit(toCommit);
    if (!inFlight.admits(sink)) {
      reader.idle();
      return;
    }
    GroupReader.Batch polled = reader.poll(POLL);
    if (!polled.lost().isEmpty()) {
      // Earlier batches must not take back what another owner has committed meanwhile.
      toCommit = new ConcurrentHashMap<>();
    }
    Map<Integer, Long> commits = toCommit;
    next.keySet().removeAll(polled.lost());
    List<Message> afterGaps = polled.messages().stream().filter(this::followsAGap).toList();
    Runnable release = inFlight.add(polled.messages());
    Batch.Progress progress =
        polled.lag().isEmpty()
            ? null
            : new Batch.Progress(
                reader.position(),
                polled.lag().getAsLong() - polled.messages().size(),
                inFlight.records());
    sink.next(
        new Batch(
            polled.messages(),
            polled.lost(),
            afterGaps,
            progress,
            offsets -> {
              commits.putAll(offsets);
              release.run();
            }));
  }

  private boolean followsAGap(Message message) {
    Long expected = next.put(message.partition(), message.offset() + 1);
    return message.offset()
        > (expected != null
            ? expected
            : reader.committed(message.topic(), message.partition()).orElse(0));
  }

  @Override
  public void close() {
    try (reader) {
      reader.commit(toCommit);
    }
  }
}
