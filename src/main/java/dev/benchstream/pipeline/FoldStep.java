package dev.benchstream.pipeline;

import dev.benchstream.catalog.Catalog;
import dev.benchstream.kafka.Batch;
import dev.benchstream.kafka.Message;
import dev.benchstream.schemas.avro.Codec;
import dev.benchstream.schemas.avro.Topic;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Keeps this server's catalog and live runs up with the topics. Its methods block. */
final class FoldStep {
  private final Wiring wiring;
  private final LiveRuns live;
  private final Map<Topic, Long> from;
  private final Map<Topic, Long> readyAt;
  private Instant nextPruning = Instant.MIN;

  FoldStep(Wiring wiring, LiveRuns live) {
    this.wiring = wiring;
    this.live = live;
    readyAt = new EnumMap<>(wiring.cluster().ends(Catalog.TOPICS));
    from = new EnumMap<>(wiring.catalog().resume(readyAt));
    from.putAll(wiring.cluster().ends(List.of(Topic.WINDOWS)));
    // The others expire, so their last offset may have no record to reach it by.
    readyAt.keySet().removeIf(topic -> !topic.isHistory());
  }

  /** Where to read on from. */
  Map<Topic, Long> from() {
    return from;
  }

  void fold(Batch batch, StageHealth health) {
    Map<Boolean, List<Message>> isWindow =
        batch.messages().stream()
            .collect(Collectors.partitioningBy(message -> message.topic() == Topic.WINDOWS));
    // A window is stale within a second, so one that cannot be read is not worth a rejection.
    isWindow
        .getOrDefault(true, List.of())
        .forEach(
            message -> Codec.WINDOWS.decodeIfReadable(message.value()).ifPresent(live::update));
    Catalog catalog = wiring.catalog();
    catalog.fold(isWindow.getOrDefault(false, List.of()));
    if (catalog.reached(readyAt)) {
      catalog.caughtUp();
    }
    Instant now = wiring.clock().instant();
    if (now.isAfter(nextPruning)) {
      nextPruning = now.plus(Duration.ofHours(1));
      catalog.forgetRejectionsBefore(now.minus(wiring.kafka().topics().rejectedRetention()));
    }
    batch.commit(Map.of());
    health.position((double) Settling.sum(catalog.positions(), Catalog.TOPICS));
    health.progressed();
  }
}
