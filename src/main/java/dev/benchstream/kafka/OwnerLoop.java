package dev.benchstream.kafka;

import dev.benchstream.schemas.avro.Topic;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.FluxSink;

/** Holds a place in a group without reading, and says after each poll whose turn it is. */
final class OwnerLoop implements ConsumerLoop<Optional<PartitionLease>> {
  private final GroupMember member;
  private final List<Topic> topics;
  private final Runnable standingBy;
  private @Nullable PartitionLease lease;

  OwnerLoop(GroupMember member, List<Topic> topics, Runnable standingBy) {
    this.member = member;
    this.topics = topics;
    this.standingBy = standingBy;
  }

  @Override
  public void turn(FluxSink<Optional<PartitionLease>> sink) {
    commit();
    member.poll(POLL);
    boolean owns = !member.assigned().isEmpty();
    if (!member.takeLost().isEmpty() || !owns) {
      lease = null;
      sink.next(Optional.empty());
    }
    if (lease == null && owns) {
      Map<Topic, Long> offsets = new EnumMap<>(Topic.class);
      String note = "";
      for (Topic topic : topics) {
        OffsetAndMetadata at = member.committed(topic, 0).orElse(null);
        if (at != null) {
          offsets.put(topic, at.offset());
          note = at.metadata();
        }
      }
      lease = new PartitionLease(offsets, note);
      sink.next(Optional.of(lease));
    }
    if (lease == null && member.hasJoined()) {
      standingBy.run();
    }
  }

  private void commit() {
    if (lease != null) {
      PartitionLease.Progress now = lease.progress();
      now.offsets().forEach((topic, offset) -> member.commit(topic, Map.of(0, offset), now.note()));
    }
  }

  @Override
  public void close() {
    try (member) {
      commit();
    }
  }
}
