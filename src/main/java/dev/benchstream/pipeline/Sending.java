package dev.benchstream.pipeline;

import dev.benchstream.kafka.Sender;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** The step of a chain that writes to Kafka. */
record Sending(Sender sender, Stage stage) {
  /** Batches whose acknowledgements may be outstanding. Their source bounds them in bytes. */
  private static final int BATCHES_AHEAD = 16;

  /** Sends in order without waiting in between, and passes each on once it is acknowledged. */
  Flux<Output> overlapped(Flux<Output> outputs) {
    return outputs
        .concatMap(
            output ->
                handOver(output.records()).map(acknowledged -> acknowledged.thenReturn(output)))
        .concatMap(acknowledged -> acknowledged, BATCHES_AHEAD);
  }

  /** Completes once Kafka has them all. */
  Mono<Void> acknowledged(List<Outgoing> records) {
    return handOver(records).flatMap(acknowledged -> acknowledged);
  }

  // The producer blocks while its buffer is full, and acknowledges on a thread that must not be
  // held.
  private Mono<Mono<Void>> handOver(List<Outgoing> records) {
    if (records.isEmpty()) {
      return Mono.just(Mono.empty());
    }
    return stage.call(
        () ->
            Mono.fromFuture(
                    CompletableFuture.allOf(
                        records.stream()
                            .map(
                                record ->
                                    sender.send(
                                        record.topic(),
                                        record.key(),
                                        record.value(),
                                        record.headers()))
                            .toArray(CompletableFuture[]::new)))
                .publishOn(Schedulers.parallel()));
  }
}
