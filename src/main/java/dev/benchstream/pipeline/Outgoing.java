package dev.benchstream.pipeline;

import dev.benchstream.schemas.avro.Codec;
import dev.benchstream.schemas.avro.Topic;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A record that a step wants sent. */
@SuppressWarnings("ArrayRecordComponent") // Passed along, never compared.
record Outgoing(Topic topic, @Nullable String key, byte[] value, Map<String, String> headers) {
  static <T> Outgoing of(
      Codec<T> codec, @Nullable String key, T value, Map<String, String> headers) {
    return new Outgoing(codec.topic(), key, codec.encode(value), headers);
  }
}
