package dev.benchstream.kafka;

import dev.benchstream.schemas.avro.Topic;
import java.util.Map;

/** One unbroken time as the owner of a group's one-partition topics, with the group's offsets. */
public final class PartitionLease {
  private volatile Map<Topic, Long> offsets;

  PartitionLease(Map<Topic, Long> offsets) {
    this.offsets = offsets;
  }

  /** By topic, the first offset that is not dealt with, if the group has one. */
  public Map<Topic, Long> offsets() {
    return offsets;
  }

  /** Takes an offset for each of the topics. It does not wait for Kafka. */
  public void commit(Map<Topic, Long> next) {
    offsets = Map.copyOf(next);
  }
}
