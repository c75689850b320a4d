package dev.benchstream.pipeline;

import dev.benchstream.kafka.Sender;
import dev.benchstream.schemas.Rejection;
import dev.benchstream.schemas.Topic;
import dev.benchstream.schemas.avro.Codec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** The records that one batch gave, until all are acknowledged. */
final class Outbox {
  /** One record of garbage could otherwise become a million rejections. */
  private static final int MOST_REJECTIONS = 1_000;

  private final Sender sender;
  private final Gauges gauges;
  private final List<CompletableFuture<Long>> sent = new ArrayList<>();
  private int rejections;

  Outbox(Sender sender, Gauges gauges) {
    this.sender = sender;
    this.gauges = gauges;
  }

  CompletableFuture<Long> send(
      Topic topic, @Nullable String key, byte[] value, Map<String, String> headers) {
    CompletableFuture<Long> offset = sender.send(topic, key, value, headers);
    sent.add(offset);
    return offset;
  }

  void send(Topic topic, String key, byte[] value) {
    sent.add(sender.send(topic, key, value, Map.of()));
  }

  <T> void send(Codec<T> codec, @Nullable String key, T value, Map<String, String> headers) {
    sent.add(sender.send(codec, key, value, headers));
  }

  void reject(Rejection rejection) {
    gauges.rejections.increment();
    if (++rejections < MOST_REJECTIONS) {
      send(Codec.REJECTED, rejection.run(), rejection, Map.of());
    } else if (rejections == MOST_REJECTIONS) {
      send(
          Codec.REJECTED,
          rejection.run(),
          new Rejection(
              rejection.file(),
              rejection.line(),
              rejection.reason() + " (further rejections nearby are counted but not listed)",
              rejection.run(),
              rejection.cluster()),
          Map.of());
    }
  }

  /** Completes when all that was sent so far is acknowledged, and starts a new batch. */
  Mono<Void> acknowledged() {
    CompletableFuture<Void> all = CompletableFuture.allOf(sent.toArray(CompletableFuture[]::new));
    sent.clear();
    rejections = 0;
    return Mono.fromFuture(all);
  }
}
