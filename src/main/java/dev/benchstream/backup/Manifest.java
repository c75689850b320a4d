package dev.benchstream.backup;

import dev.benchstream.schemas.avro.Codec;
import dev.benchstream.schemas.avro.Schemas;
import dev.benchstream.schemas.avro.Topic;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What a backup holds.
 *
 * @param ends by topic, the offset after its last record
 * @param schemas the fingerprints of those that its server wrote
 */
public record Manifest(Instant time, Map<String, Long> ends, List<Long> schemas) {
  static Manifest of(Instant time, Map<Topic, Long> ends) {
    Map<String, Long> named = new TreeMap<>();
    ends.forEach((topic, end) -> named.put(topic.word(), end));
    return new Manifest(
        time,
        named,
        Codec.ALL.stream()
            .filter(codec -> ends.containsKey(codec.topic()))
            .map(Codec::fingerprint)
            .toList());
  }

  /** Those that a backup is made of. */
  static List<Topic> history() {
    return Topic.inUse().stream().filter(Topic::isHistory).toList();
  }

  long endOf(Topic topic) {
    return ends.getOrDefault(topic.word(), 0L);
  }

  /** False if a later release wrote it, whose records this one would skip. */
  boolean understood() {
    return history().stream().map(Topic::word).toList().containsAll(ends.keySet())
        && schemas.stream().allMatch(schema -> Schemas.json(schema).isPresent());
  }

  public long records() {
    return ends.values().stream().mapToLong(end -> end).sum();
  }
}
