package dev.benchstream.kafka;

import dev.benchstream.schemas.avro.Topic;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;

/**
 * Gathers records from a consumer that hands over one at a time, up to a size in unpacked bytes.
 */
final class Polling {
  private static final long BATCH_BYTES = 1 << 20;

  private Polling() {}

  /** Waits only for the first record. */
  static void gather(
      KafkaConsumer<byte[], byte[]> consumer,
      Duration wait,
      Function<String, Topic> topics,
      List<Message> batch) {
    long bytes = 0;
    for (ConsumerRecords<byte[], byte[]> records = consumer.poll(wait);
        !records.isEmpty();
        records = consumer.poll(Duration.ZERO)) {
      for (ConsumerRecord<byte[], byte[]> record : records) {
        Message message = Message.of(topics.apply(record.topic()), record);
        batch.add(message);
        bytes += message.bytes();
      }
      if (bytes >= BATCH_BYTES) {
        return;
      }
    }
  }
}
