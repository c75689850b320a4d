package dev.benchstream.kafka;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import reactor.core.publisher.FluxSink;

/** Reads a member's share of a topic. Held back, it keeps its place in the group. */
final class GroupLoop implements ConsumerLoop<Batch> {
  /** The broker stores each commit, which costs it as much as a batch does. */
  private static final long COMMIT_NANOS = Duration.ofMillis(250).toNanos();

  private final GroupMember reader;
  private final InFlight inFlight;
  private Map<Integer, Long> toCommit = new ConcurrentHashMap<>();

  /** By partition, the offset that should come next. */
  private final Map<Integer, Long> next = new HashMap<>();

  private long committedAt = System.nanoTime();

  GroupLoop(GroupMember reader, long mostBytes) {
    this.reader = reader;
    inFlight = new InFlight(mostBytes);
  }

  @Override
  public void turn(FluxSink<Batch> sink) {
    if (System.nanoTime() - committedAt > COMMIT_NANOS) {
      committedAt = System.nanoTime();
      reader.commit(reader.topic, toCommit, "");
    }
    if (!inFlight.admits(sink)) {
      reader.idle();
      return;
    }
    List<Message> messages = reader.poll(POLL);
    Set<Integer> lost = reader.takeLost();
    if (!lost.isEmpty()) {
      // Earlier batches must not take back what another owner has committed meanwhile.
      toCommit = new ConcurrentHashMap<>();
    }
    Map<Integer, Long> commits = toCommit;
    next.keySet().removeAll(lost);
    List<Message> afterGaps = messages.stream().filter(this::followsAGap).toList();
    Runnable release = inFlight.add(messages);
    sink.next(
        new Batch(
            messages,
            lost,
            afterGaps,
            reader.progress(inFlight.records()),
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
            : reader
                .committed(message.topic(), message.partition())
                .map(OffsetAndMetadata::offset)
                .orElse(0L));
  }

  @Override
  public void close() {
    try (reader) {
      reader.commit(reader.topic, toCommit, "");
    }
  }
}
