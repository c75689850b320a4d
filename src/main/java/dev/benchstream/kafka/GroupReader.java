package dev.benchstream.kafka;

import dev.benchstream.schemas.avro.Topic;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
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

/** One member of a consumer group, reading its share of a topic. For one thread at a time. */
public final class GroupReader implements AutoCloseable {
  private final Topic topic;
  private final TopicSettings topics;
  private final String name;
  private final KafkaConsumer<byte[], byte[]> consumer;
  private final Set<Integer> lost = new HashSet<>();
  private final Map<TopicPartition, Long> committed = new HashMap<>();
  private final List<Message> gathered = new ArrayList<>();
  private boolean membershipOnly;
  private boolean joined;

  /**
   * What one poll brought.
   *
   * @param lost partitions taken away since the last poll; one that came back starts again from its
   *     committed offset
   * @param lag these records and those after them in this member's partitions; empty while unknown
   */
  public record Batch(
      List<Message> messages, Set<Integer> lost, Set<Integer> assigned, OptionalLong lag) {
    public boolean reachesTheEnd() {
      return lag.isPresent() && lag.getAsLong() == messages.size();
    }
  }

  /**
   * Joins a group.
   *
   * @param instance a name that lets a restarted server take its place back at once; null to wait
   *     its turn
   */
  public GroupReader(KafkaSettings settings, Topic topic, String group, @Nullable String instance) {
    this(settings, List.of(topic), group, instance);
  }

  /**
   * Joins a group for the first of these topics. It subscribes to the others only because Kafka
   * forgets a group's offsets in topics that it is not subscribed to.
   */
  public GroupReader(
      KafkaSettings settings, List<Topic> subscribed, String group, @Nullable String instance) {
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
            if (membershipOnly) {
              consumer.pause(partitions);
            }
          }
        });
  }

  /** Holds partitions without reading them, for a job whose input comes through the catalog. */
  public GroupReader membershipOnly() {
    membershipOnly = true;
    return this;
  }

  /** Stays in the group without reading. */
  public void idle() {
    consumer.pause(consumer.assignment());
    // Partitions that come within this poll are not paused, so what they give is kept.
    Polling.gather(consumer, Duration.ZERO, unused -> topic, gathered);
  }

  public Batch poll(Duration wait) {
    if (!membershipOnly) {
      consumer.resume(consumer.paused());
    }
    Polling.gather(consumer, gathered.isEmpty() ? wait : Duration.ZERO, unused -> topic, gathered);
    List<Message> messages = List.copyOf(gathered);
    gathered.clear();
    Set<TopicPartition> assigned = assigned();

    Batch batch =
        new Batch(
            messages,
            Set.copyOf(lost),
            assigned.stream().map(TopicPartition::partition).collect(Collectors.toSet()),
            !joined ? OptionalLong.empty() : lag(assigned, messages.size()));
    lost.clear();
    return batch;
  }

  private Set<TopicPartition> assigned() {
    return consumer.assignment().stream()
        .filter(partition -> partition.topic().equals(name))
        .collect(Collectors.toSet());
  }

  /** The sum of the next offsets in this member's partitions. Ask only while the lag is known. */
  public long position() {
    return assigned().stream().mapToLong(consumer::position).sum();
  }

  private OptionalLong lag(Set<TopicPartition> partitions, int inHand) {
    if (membershipOnly) {
      return OptionalLong.of(0);
    }
    List<OptionalLong> lags = partitions.stream().map(consumer::currentLag).toList();
    return lags.stream().allMatch(OptionalLong::isPresent)
        ? OptionalLong.of(inHand + lags.stream().mapToLong(OptionalLong::getAsLong).sum())
        : OptionalLong.empty();
  }

  /**
   * Records, by partition, the first offset that is still needed. It does not wait: a commit that
   * is lost only means that more is read again.
   */
  public void commit(Map<Integer, Long> offsets) {
    commit(topic, offsets);
  }

  /** The same for any of the subscribed topics. */
  public void commit(Topic in, Map<Integer, Long> offsets) {
    Map<TopicPartition, OffsetAndMetadata> changed = new HashMap<>();
    offsets.forEach(
        (number, offset) -> {
          TopicPartition partition = new TopicPartition(topics.name(in), number);
          // Work on a partition may end after it has gone to another member.
          if (consumer.assignment().contains(partition)
              && !lost.contains(number)
              && !offset.equals(committed.put(partition, offset))) {
            changed.put(partition, new OffsetAndMetadata(offset));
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

  /** The group's offset in a one-partition topic. */
  public OptionalLong committed() {
    return committed(topic, 0);
  }

  /** The group's offset in any partition of the subscribed topics. */
  public OptionalLong committed(Topic in, int number) {
    TopicPartition partition = new TopicPartition(topics.name(in), number);
    OffsetAndMetadata offset = consumer.committed(Set.of(partition)).get(partition);
    return offset == null ? OptionalLong.empty() : OptionalLong.of(offset.offset());
  }

  @Override
  public void close() {
    consumer.close(CloseOptions.timeout(Duration.ofSeconds(2)));
  }
}
