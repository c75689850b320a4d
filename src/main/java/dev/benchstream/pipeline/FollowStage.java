package dev.benchstream.pipeline;

import dev.benchstream.catalog.Catalog;
import dev.benchstream.kafka.LogReader;
import dev.benchstream.kafka.Message;
import dev.benchstream.schemas.Topic;
import dev.benchstream.schemas.avro.Codec;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import reactor.core.publisher.Mono;

/** Keeps this server's catalog and live runs up with the topics. Every server runs one. */
final class FollowStage implements Stage.Life<List<Message>> {
  private final Wiring wiring;
  private final LiveRuns live;
  private final LogReader reader;
  private final Map<Topic, Long> endsAtStart;
  private Instant nextPruning = Instant.MIN;

  FollowStage(Wiring wiring, LiveRuns live) {
    this.wiring = wiring;
    this.live = live;
    endsAtStart = new EnumMap<>(wiring.cluster().ends(Catalog.TOPICS));
    Map<Topic, Long> from = new EnumMap<>(wiring.catalog().resume(endsAtStart));
    // Rejections expire, so the last offset may have no record to reach it by.
    endsAtStart.remove(Topic.REJECTED);
    from.putAll(wiring.cluster().ends(List.of(Topic.WINDOWS)));
    reader = new LogReader(wiring.kafka()).from(from);
  }

  @Override
  public List<Message> next() {
    if (wiring.catalog().reached(endsAtStart)) {
      wiring.catalog().caughtUp();
    }
    return reader.poll(Wiring.POLL);
  }

  @Override
  public Mono<Void> process(List<Message> messages) {
    Map<Boolean, List<Message>> isWindow =
        messages.stream()
            .collect(Collectors.partitioningBy(message -> message.topic() == Topic.WINDOWS));
    // A window is stale within a second, so one that cannot be read is not worth a rejection.
    isWindow
        .getOrDefault(true, List.of())
        .forEach(
            message -> Codec.WINDOWS.decodeIfReadable(message.value()).ifPresent(live::update));
    wiring.catalog().fold(isWindow.getOrDefault(false, List.of()));
    Instant now = wiring.clock().instant();
    if (now.isAfter(nextPruning)) {
      nextPruning = now.plus(Duration.ofHours(1));
      wiring
          .catalog()
          .forgetRejectionsBefore(now.minus(wiring.kafka().topics().rejectedRetention()));
    }
    return Mono.empty();
  }

  @Override
  public void close() {
    reader.close();
  }
}
