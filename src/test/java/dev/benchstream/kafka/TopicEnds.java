package dev.benchstream.kafka;

import dev.benchstream.schemas.avro.Topic;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/** Asks for the sum of the end offsets of each topic's partitions, windows aside. */
public final class TopicEnds implements AutoCloseable {
  private final KafkaSettings settings;
  private final KafkaConsumer<byte[], byte[]> consumer;

  public TopicEnds(KafkaSettings settings) {
    this.settings = settings;
    consumer = Clients.consumer(settings, Map.of());
  }

  public Map<Topic, Long> now() {
    Map<TopicPartition, Topic> partitions = new HashMap<>();
    for (Topic topic : Topic.inUse()) {
      consumer
          .partitionsFor(settings.topics().name(topic))
          .forEach(
              info -> partitions.put(new TopicPartition(info.topic(), info.partition()), topic));
    }
    Map<Topic, Long> ends = new EnumMap<>(Topic.class);
    consumer
        .endOffsets(partitions.keySet())
        .forEach((partition, end) -> ends.merge(partitions.get(partition), end, Long::sum));
    ends.remove(Topic.WINDOWS);
    return ends;
  }

  /** Leaves a group at the ends of these one-partition topics. */
  public void commit(String group, List<Topic> topics) {
    Map<Topic, Long> ends = now();
    try (KafkaConsumer<byte[], byte[]> member =
        Clients.consumer(settings, Map.of("group.id", settings.topics().prefix() + group))) {
      for (Topic topic : topics) {
        member.commitSync(
            Map.of(
                new TopicPartition(settings.topics().name(topic), 0),
                new OffsetAndMetadata(ends.get(topic))));
      }
    }
  }

  @Override
  public void close() {
    consumer.close();
  }
}
