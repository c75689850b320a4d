package dev.benchstream.pipeline;

import dev.benchstream.catalog.Catalog;
import dev.benchstream.kafka.Cluster;
import dev.benchstream.kafka.GroupReader;
import dev.benchstream.kafka.KafkaSettings;
import dev.benchstream.kafka.Sender;
import dev.benchstream.schemas.Topic;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the stages share.
 *
 * @param instance the group member's name when this server is alone on its broker; else null
 */
public record Wiring(
    KafkaSettings kafka,
    Cluster cluster,
    Map<Topic, String> topicIds,
    Sender sender,
    Catalog catalog,
    @Nullable String instance,
    Clock clock,
    MeterRegistry meters) {

  static final Duration POLL = Duration.ofMillis(100);
  private static final Duration PATIENCE = Duration.ofSeconds(20);

  GroupReader join(Topic topic, String group) {
    return new GroupReader(kafka, topic, group, instance);
  }

  /** Blocks until the catalog has all that these topics hold now. */
  public void catchUp(Topic... topics) {
    catalog.await(cluster.ends(List.of(topics)), PATIENCE);
  }

  /** Blocks until the catalog has the record at this offset. */
  public void catchUpTo(Topic topic, long offset) {
    catalog.await(Map.of(topic, offset + 1), PATIENCE);
  }
}
