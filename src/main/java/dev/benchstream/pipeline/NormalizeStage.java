package dev.benchstream.pipeline;

import dev.benchstream.ingest.normalize.Normalizer;
import dev.benchstream.kafka.GroupReader;
import dev.benchstream.kafka.Sender;
import dev.benchstream.schemas.Normalized;
import dev.benchstream.schemas.RawRecord;
import dev.benchstream.schemas.Rejection;
import dev.benchstream.schemas.Request;
import dev.benchstream.schemas.RunEvent;
import dev.benchstream.schemas.Topic;
import dev.benchstream.schemas.avro.Codec;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Raw records in; run events and rejections out. It keeps nothing between batches. */
final class NormalizeStage implements Stage.Life<GroupReader.Batch> {
  private final GroupReader reader;
  private final Outbox outbox;
  private final Gauges gauges;
  private final Map<Integer, Long> done = new HashMap<>();

  NormalizeStage(Wiring wiring, Gauges gauges) {
    this.gauges = gauges;
    outbox = new Outbox(wiring.sender(), gauges);
    reader = wiring.join(Topic.RAW, "normalize");
  }

  @Override
  public GroupReader.Batch next() {
    reader.commit(done);
    done.clear();
    GroupReader.Batch batch = reader.poll(Wiring.POLL);
    gauges.lag("normalize", batch.lag());
    return batch;
  }

  @Override
  public Mono<Void> process(GroupReader.Batch batch) {
    return Flux.fromIterable(batch.messages())
        .doOnNext(message -> done.put(message.partition(), message.offset() + 1))
        .concatMapIterable(
            message ->
                Normalizer.normalize(
                    new RawRecord(
                        message.key(), message.headers(), message.value(), message.time()),
                    message.place()))
        .doOnNext(this::send)
        .then(Mono.defer(outbox::acknowledged));
  }

  private void send(Normalized result) {
    if (result instanceof RunEvent event) {
      sendInParts(event);
    } else if (result instanceof Rejection rejection) {
      outbox.reject(rejection);
    }
  }

  // Short lines grow when they are encoded, and a record that Kafka refused would stop the stage.
  private void sendInParts(RunEvent event) {
    byte[] value = Codec.REQUESTS.encode(event);
    if (value.length <= Sender.MAX_VALUE_BYTES) {
      outbox.send(Topic.REQUESTS, event.runId(), value);
    } else if (event instanceof RunEvent.Requests batch
        && batch.requests().size() + batch.unreadable().size() > 1) {
      List<Request> requests = batch.requests();
      List<Long> unreadable = batch.unreadable();
      int someRequests = (requests.size() + 1) / 2;
      int someUnreadable = unreadable.size() / 2;
      sendInParts(
          new RunEvent.Requests(
              batch.runId(),
              requests.subList(0, someRequests),
              unreadable.subList(0, someUnreadable)));
      sendInParts(
          new RunEvent.Requests(
              batch.runId(),
              requests.subList(someRequests, requests.size()),
              unreadable.subList(someUnreadable, unreadable.size())));
    } else {
      outbox.reject(
          new Rejection(
              "run " + event.runId(),
              null,
              "one record is over the limit of 16 MiB when encoded",
              event.runId(),
              null));
    }
  }

  @Override
  public void close() {
    reader.close();
  }
}
