package dev.benchstream.kafka;

import dev.benchstream.schemas.Topic;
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
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.RangeAssignor;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** One member of a consumer group, reading its share of a topic. For one thread at a time. */
public final class GroupReader implements AutoCloseable {
  private final Topic topic;
  private final String name;
  private final KafkaConsumer<byte[], byte[]> consumer;
  private final Set<Integer> lost = new HashSet<>();
  private final Map<Integer, Long> committed = new HashMap<>();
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
    this.topic = topic;
    name = settings.topics().name(topic);
    Map<String, Object> config =
        new HashMap<>(
            Map.of(
                "group.id",
                settings.topics().prefix() + group,
                "group.protocol",
                "classic",
                "partition.assignment.strategy",
                RangeAssignor.class.getName()));
    if (instance != null) {
      config.put("group.instance.id", instance);
    }
    consumer = Clients.consumer(settings, config);
    consumer.subscribe(
        List.of(name),
        new ConsumerRebalanceListener() {
          @Override
          public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
            partitions.forEach(partition -> lost.add(partition.partition()));
            committed.clear();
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

  public Batch poll(Duration wait) {
    List<Message> messages = new ArrayList<>();
    for (ConsumerRecord<byte[], byte[]> record : consumer.poll(wait)) {
      messages.add(Message.of(topic, record));
    }
    Set<TopicPartition> assigned = consumer.assignment();
    Batch batch =
        new Batch(
            messages,
            Set.copyOf(lost),
            assigned.stream().map(TopicPartition::partition).collect(Collectors.toSet()),
            !joined ? OptionalLong.empty() : lag(assigned, messages.size()));
    lost.clear();
    return batch;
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
    Map<TopicPartition, OffsetAndMetadata> changed = new HashMap<>();
    offsets.forEach(
        (partition, offset) -> {
          if (!offset.equals(committed.put(partition, offset))) {
            changed.put(new TopicPartition(name, partition), new OffsetAndMetadata(offset));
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
    TopicPartition only = new TopicPartition(name, 0);
    OffsetAndMetadata offset = consumer.committed(Set.of(only)).get(only);
    return offset == null ? OptionalLong.empty() : OptionalLong.of(offset.offset());
  }

  @Override
  public void close() {
    consumer.close(CloseOptions.timeout(Duration.ofSeconds(2)));
  }
}
