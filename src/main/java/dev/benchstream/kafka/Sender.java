package dev.benchstream.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.benchstream.schemas.avro.Codec;
import dev.benchstream.schemas.avro.Topic;
import dev.benchstream.schemas.text.UserError;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.jspecify.annotations.Nullable;

/** Writes to the topics. Records with one key keep the order in which they were handed over. */
public final class Sender implements AutoCloseable {
  /** The largest value that a topic takes. */
  public static final int MAX_VALUE_BYTES = 16 << 20;

  private final TopicSettings topics;
  private final KafkaProducer<byte[], byte[]> producer;

  public Sender(KafkaSettings settings) {
    topics = settings.topics();
    producer = Clients.producer(settings);
  }

  /**
   * Hands a record over, blocking while the buffer is full. The result is its offset, once every
   * in-sync replica has it; it completes on the producer's thread, which must not be held up.
   */
  public CompletableFuture<Long> send(
      Topic topic, @Nullable String key, byte @Nullable [] value, Map<String, String> headers) {
    return produce(topic, null, key, value, headers).thenApply(RecordMetadata::offset);
  }

  /** Writes a record again. It fails unless Kafka gives it the offset and the time that it had. */
  public CompletableFuture<Void> copy(Message old) {
    long time = old.time().toEpochMilli();
    return produce(old.topic(), time < 0 ? null : time, old.key(), old.value(), old.headers())
        .thenAccept(
            stored -> {
              if (stored.offset() != old.offset()) {
                throw new UserError("something else is writing to " + stored.topic());
              }
              if (time >= 0 && stored.timestamp() != time) {
                throw new UserError(
                    stored.topic()
                        + " needs message.timestamp.type=CreateTime, or its records lose their times");
              }
            });
  }

  private CompletableFuture<RecordMetadata> produce(
      Topic topic,
      @Nullable Long time,
      @Nullable String key,
      byte @Nullable [] value,
      Map<String, String> headers) {
    ProducerRecord<byte[], byte[]> record =
        new ProducerRecord<>(
            topics.name(topic), null, time, key == null ? null : key.getBytes(UTF_8), value);
    headers.forEach((name, text) -> record.headers().add(name, text.getBytes(UTF_8)));
    CompletableFuture<RecordMetadata> acknowledged = new CompletableFuture<>();
    Future<?> unused =
        producer.send(
            record,
            (stored, fault) -> {
              if (fault == null) {
                acknowledged.complete(stored);
              } else {
                acknowledged.completeExceptionally(fault);
              }
            });
    return acknowledged;
  }

  public <T> CompletableFuture<Long> send(
      Codec<T> codec, @Nullable String key, T value, Map<String, String> headers) {
    return send(codec.topic(), key, codec.encode(value), headers);
  }

  /** Whether a record failed for its size, so that sending it again is of no use. */
  public static boolean isTooLarge(Throwable fault) {
    return fault instanceof RecordTooLargeException;
  }

  @Override
  public void close() {
    // Whatever must not be lost has been waited for by then.
    producer.close(Duration.ofSeconds(1));
  }
}
