package dev.benchstream.kafka;

import dev.benchstream.schemas.avro.Topic;
import java.util.Map;

/** One unbroken time as the owner of a group's one-partition topics, with the group's offsets. */
public final class PartitionLease {
  record Progress(Map<Topic, Long> offsets, String note) {}

  private volatile Progress progress;

  PartitionLease(Map<Topic, Long> offsets, String note) {
    progress = new Progress(Map.copyOf(offsets), note);
  }

  Progress progress() {
    return progress;
  }

  /** By topic, the first offset that is not dealt with, if the group has one. */
  public Map<Topic, Long> offsets() {
    return progress.offsets;
  }

  /** What was committed with the offsets, by this owner or an earlier one; empty for nothing. */
  public String note() {
    return progress.note;
  }

  /** Takes an offset for each of the topics. It does not wait for Kafka. */
  public void commit(Map<Topic, Long> next, String note) {
    progress = new Progress(Map.copyOf(next), note);
  }
}
