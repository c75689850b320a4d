package dev.benchstream.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.benchstream.schemas.avro.Topic;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** A record as read from a topic. Anyone may have written it, so nothing about it is assumed. */
@SuppressWarnings("ArrayRecordComponent") // Passed along, never compared.
public record Message(
    Topic topic,
    int partition,
    long offset,
    @Nullable String key,
    byte @Nullable [] value,
    Map<String, String> headers,
    Instant time) {

  /** Why a record was not unpacked. */
  public static final String TOO_LARGE =
      "the record unpacks to more than 16 MiB, or has more than 1,000 headers";

  /** The header of a record that only takes up an offset, which a restored log had no record at. */
  public static final String FILLER = "benchstream.filler";

  private static final int OVERHEAD_BYTES = 160;

  static Message of(Topic topic, ConsumerRecord<byte[], byte[]> record) {
    Map<String, String> headers = new HashMap<>();
    for (Header header : record.headers()) {
      if (header.value() != null) {
        headers.put(header.key(), new String(header.value(), UTF_8));
      }
    }
    return new Message(
        topic,
        record.partition(),
        record.offset(),
        record.key() == null ? null : new String(record.key(), UTF_8),
        record.value(),
        headers,
        Instant.ofEpochMilli(record.timestamp()));
  }

  /** Whether it only stands in for a record that is {@link #TOO_LARGE}. */
  public boolean isTooLarge() {
    return value == null && headers.containsKey(BoundedRecords.STAND_IN);
  }

  public boolean isFiller() {
    return value == null && headers.containsKey(FILLER);
  }

  /** Roughly the heap that it takes. */
  public long bytes() {
    long text = key == null ? 0 : key.length();
    for (Map.Entry<String, String> header : headers.entrySet()) {
      text += OVERHEAD_BYTES + header.getKey().length() + header.getValue().length();
    }
    return OVERHEAD_BYTES + text + (value == null ? 0 : value.length);
  }

  /** Names the record in a rejection: {@code raw-3@120}. */
  public String place() {
    return topic.word() + "-" + partition + "@" + offset;
  }
}
