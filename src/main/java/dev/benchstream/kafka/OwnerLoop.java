package dev.benchstream.kafka;

import dev.benchstream.schemas.avro.Topic;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.FluxSink;

/** Holds a place in a group without reading, and says after each poll whose turn it is. */
final class OwnerLoop implements ConsumerLoop<Optional<PartitionLease>> {
  private final GroupReader member;
  private final List<Topic> topics;
  private final Runnable standingBy;
  private @Nullable PartitionLease tenure;

  OwnerLoop(GroupReader member, List<Topic> topics, Runnable standingBy) {
    this.member = member.membershipOnly();
    this.topics = topics;
    this.standingBy = standingBy;
  }

  @Override
  public void turn(FluxSink<Optional<PartitionLease>> sink) {
    commit();
    GroupReader.Batch polled = member.poll(POLL);
    if (!polled.lost().isEmpty() || polled.assigned().isEmpty()) {
      tenure = null;
      sink.next(Optional.empty());
    }
    if (tenure == null && !polled.assigned().isEmpty()) {
      Map<Topic, Long> offsets = new EnumMap<>(Topic.class);
      topics.forEach(topic -> member.committed(topic, 0).ifPresent(at -> offsets.put(topic, at)));
      tenure = new PartitionLease(Map.copyOf(offsets));
      sink.next(Optional.of(tenure));
    }
    if (tenure == null && polled.lag().isPresent()) {
      standingBy.run();
    }
  }

  private void commit() {
    if (tenure != null) {
      tenure.offsets().forEach((topic, offset) -> member.commit(topic, Map.of(0, offset)));
    }
  }

  @Override
  public void close() {
    try (member) {
      commit();
    }
  }
}
