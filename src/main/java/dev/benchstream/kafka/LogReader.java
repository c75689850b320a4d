package dev.benchstream.kafka;

import static java.util.Objects.requireNonNull;

import dev.benchstream.schemas.avro.Topic;
import dev.benchstream.schemas.text.UserError;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/** Reads from given offsets, outside any group. For one thread at a time. */
public final class LogReader implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  private final TopicSettings topics;
  private final KafkaConsumer<byte[], byte[]> consumer;
  private final Map<String, Topic> byName = new HashMap<>();

  public LogReader(KafkaSettings settings) {
    topics = settings.topics();
    consumer = Clients.consumer(settings, Map.of());
    Arrays.stream(Topic.values()).forEach(topic -> byName.put(topics.name(topic), topic));
  }

  /** Follows one-partition topics. An offset that has expired means the oldest record left. */
  public LogReader from(Map<Topic, Long> offsets) {
    consumer.assign(offsets.keySet().stream().map(topic -> partition(topic, 0)).toList());
    offsets.forEach((topic, offset) -> consumer.seek(partition(topic, 0), offset));
    return this;
  }

  public List<Message> poll(Duration wait) {
    List<Message> messages = new ArrayList<>();
    Polling.gather(consumer, wait, name -> requireNonNull(byName.get(name)), messages);

    return messages;
  }

  /** Reads one partition from the first offset to the last, as far as it still has them. */
  public void read(Topic topic, int number, long first, long last, Consumer<Message> reader) {
    TopicPartition partition = partition(topic, number);
    consumer.assign(List.of(partition));
    consumer.seek(partition, first);
    for (Duration idle = Duration.ZERO; consumer.position(partition) <= last; ) {
      List<Message> messages = poll(Duration.ofSeconds(1));
      idle = messages.isEmpty() ? idle.plusSeconds(1) : Duration.ZERO;
      if (idle.compareTo(PATIENCE) > 0) {
        throw new UserError("no answer from Kafka while reading " + partition + " again");
      }
      messages.stream().filter(message -> message.offset() <= last).forEach(reader);
    }
  }

  /** The first offset that has not expired. */
  public long oldest(Topic topic, int number) {
    TopicPartition partition = partition(topic, number);
    return requireNonNull(consumer.beginningOffsets(List.of(partition)).get(partition));
  }

  /** Reads all that a topic holds now. */
  public void readAll(Topic topic, Consumer<Message> reader) {
    List<TopicPartition> partitions =
        consumer.partitionsFor(topics.name(topic)).stream()
            .map(info -> partition(topic, info.partition()))
            .toList();
    consumer
        .endOffsets(partitions)
        .forEach((partition, end) -> read(topic, partition.partition(), 0, end - 1, reader));
  }

  private TopicPartition partition(Topic topic, int number) {
    return new TopicPartition(topics.name(topic), number);
  }

  @Override
  public void close() {
    consumer.close(CloseOptions.timeout(Duration.ZERO));
  }
}
