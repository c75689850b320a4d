package dev.benchstream.pipeline;

import dev.benchstream.kafka.Sender;
import dev.benchstream.schemas.avro.Codec;
import dev.benchstream.schemas.avro.Topic;
import dev.benchstream.schemas.event.Rejection;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** The step of a chain that writes to Kafka. */
record Sending(Sender sender, Stage stage, PipelineMetrics metrics) {
  private static final Logger LOG = LoggerFactory.getLogger(Sending.class);

  /** Batches whose acknowledgements may be outstanding. Their source bounds them in bytes. */
  private static final int BATCHES_AHEAD = 16;

  /** Batches that are handed over together share a request, and a sync of the broker's disk. */
  private static final Duration GATHERING = Duration.ofMillis(25);

  /** Sends in order without waiting in between, and passes each on once it is acknowledged. */
  Flux<Output> overlapped(Flux<Output> outputs) {
    return outputs
        .bufferTimeout(BATCHES_AHEAD, GATHERING, true)
        .concatMapIterable(together -> together, 1)
        .concatMap(
            output -> {
              Output sent = new Output(output.batch(), List.of(), output.offsets());
              return handOver(output.records()).map(acknowledged -> acknowledged.thenReturn(sent));
            })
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
            Mono.when(records.stream().map(this::send).toList()).publishOn(Schedulers.parallel()));
  }

  private Mono<?> send(Outgoing record) {
    Topic topic = record.topic();
    String key = record.key();
    int bytes = record.value().length;
    return Mono.fromFuture(sender.send(topic, key, record.value(), record.headers()), true)
        .then()
        .onErrorResume(
            fault -> topic != Topic.REJECTED && Sender.isTooLarge(fault),
            fault -> reject(topic, key, bytes));
  }

  // Sending it again could never succeed, and would stop the stage for every other run.
  private Mono<Void> reject(Topic topic, @Nullable String key, int bytes) {
    String reason =
        "a record of "
            + bytes
            + " bytes is too large for the topic; raise its max.message.bytes and topics.max_message_bytes, and publish again";
    Rejection rejection = new Rejection(topic.word() + " " + key, null, reason);
    LOG.error("{}", rejection);
    metrics.rejections.increment();
    return acknowledged(List.of(Outgoing.of(Codec.REJECTED, key, rejection, Map.of())));
  }
}
