package dev.benchstream.kafka;

import dev.benchstream.schemas.avro.Topic;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.RangeAssignor;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** One member of a consumer group, for the loops that {@link Sources} runs. */
final class GroupMember implements AutoCloseable {
  final Topic topic;
  private final TopicSettings topics;
  private final String name;
  private final KafkaConsumer<byte[], byte[]> consumer;
  private final Set<Integer> lost = new HashSet<>();
  private final Map<TopicPartition, OffsetAndMetadata> committed = new HashMap<>();
  private final List<Message> gathered = new ArrayList<>();
  private final boolean reads;
  private boolean joined;

  /**
   * Joins a group for the first of these topics. It subscribes to the others only because Kafka
   * forgets a group's offsets in topics that it is not subscribed to.
   *
   * @param instance a name that lets a restarted server take its place back at once; null to wait
   *     its turn
   * @param reads false to hold partitions only, for a duty whose input comes through the catalog
   */
  GroupMember(
      KafkaSettings settings,
      List<Topic> subscribed,
      String group,
      @Nullable String instance,
      boolean reads) {
    this.reads = reads;
    topic = subscribed.get(0);
    topics = settings.topics();
    name = settings.topics().name(topic);
    Map<String, Object> config =
        new HashMap<>(
            Map.of(
                "group.id",
                settings.topics().prefix() + group,
                "partition.assignment.strategy",
                RangeAssignor.class.getName()));
    if (instance != null) {
      config.put("group.instance.id", instance);
    }
    consumer = Clients.consumer(settings, config);
    consumer.subscribe(
        subscribed.stream().map(topics::name).toList(),
        new ConsumerRebalanceListener() {
          @Override
          public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
            partitions.forEach(partition -> lost.add(partition.partition()));
            committed.clear();
            // Their next owner reads them again, even if that is this member.
            gathered.clear();
            joined = false;
          }

          @Override
          public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
            joined = true;
            if (!reads) {
              consumer.pause(partitions);
            }
          }
        });
  }

  /** Stays in the group without reading. */
  void idle() {
    consumer.pause(consumer.assignment());
    // Partitions that come within this poll are not paused, so what they give is kept.
    Polling.gather(consumer, Duration.ZERO, unused -> topic, gathered);
  }

  List<Message> poll(Duration wait) {
    if (reads) {
      consumer.resume(consumer.paused());
    }
    Polling.gather(consumer, gathered.isEmpty() ? wait : Duration.ZERO, unused -> topic, gathered);
    List<Message> messages = List.copyOf(gathered);
    gathered.clear();
    return messages;
  }

  /**
   * The partitions taken away since the last call. One that came back starts from its committed
   * offset.
   */
  Set<Integer> takeLost() {
    Set<Integer> taken = Set.copyOf(lost);
    lost.clear();
    return taken;
  }

  boolean hasJoined() {
    return joined;
  }

  Set<TopicPartition> assigned() {
    return consumer.assignment().stream()
        .filter(partition -> partition.topic().equals(name))
        .collect(Collectors.toSet());
  }

  /** Null until it knows where its partitions end. */
  Batch.@Nullable Progress progress(long uncommitted) {
    List<OptionalLong> lags = assigned().stream().map(consumer::currentLag).toList();
    return joined && lags.stream().allMatch(OptionalLong::isPresent)
        ? new Batch.Progress(
            assigned().stream().mapToLong(consumer::position).sum(),
            lags.stream().mapToLong(OptionalLong::getAsLong).sum(),
            uncommitted)
        : null;
  }

  /**
   * Records, by partition, the first offset that is still needed. It does not wait: a commit that
   * is lost only means that more is read again.
   */
  void commit(Topic in, Map<Integer, Long> offsets, String note) {
    Map<TopicPartition, OffsetAndMetadata> changed = new HashMap<>();
    offsets.forEach(
        (number, offset) -> {
          TopicPartition partition = new TopicPartition(topics.name(in), number);
          OffsetAndMetadata next = new OffsetAndMetadata(offset, note);
          // Work on a partition may end after it has gone to another member.
          if (consumer.assignment().contains(partition)
              && !lost.contains(number)
              && !next.equals(committed.put(partition, next))) {
            changed.put(partition, next);
          }
        });

    if (!changed.isEmpty()) {
      consumer.commitAsync(
          changed,
          (sent, fault) -> {
            if (fault != null) {
              committed.clear();
            }
          });
    }
  }

  /** The group's offset in any partition of the subscribed topics. */
  Optional<OffsetAndMetadata> committed(Topic in, int number) {
    TopicPartition partition = new TopicPartition(topics.name(in), number);
    return Optional.ofNullable(consumer.committed(Set.of(partition)).get(partition));
  }

  @Override
  public void close() {
    consumer.close(CloseOptions.timeout(Duration.ofSeconds(2)));
  }
}
