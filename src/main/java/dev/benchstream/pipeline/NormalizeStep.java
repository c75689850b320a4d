package dev.benchstream.pipeline;

import dev.benchstream.ingest.normalize.Normalizer;
import dev.benchstream.kafka.Message;
import dev.benchstream.kafka.Sender;
import dev.benchstream.kafka.internal.Batch;
import dev.benchstream.schemas.Normalized;
import dev.benchstream.schemas.RawRecord;
import dev.benchstream.schemas.Rejection;
import dev.benchstream.schemas.Request;
import dev.benchstream.schemas.RunEvent;
import dev.benchstream.schemas.Topic;
import dev.benchstream.schemas.avro.Codec;
import java.util.List;
import java.util.Map;

/** Raw records in; run events and rejections out. It keeps nothing, so batches run in parallel. */
final class NormalizeStep {
  private final Outbox outbox;

  private NormalizeStep(Gauges gauges) {
    outbox = new Outbox(gauges);
  }

  static Output normalize(Batch batch, Gauges gauges) {
    NormalizeStep step = new NormalizeStep(gauges);
    for (Message message : batch.messages()) {
      RawRecord record =
          new RawRecord(message.key(), message.headers(), message.value(), message.time());
      Normalizer.normalize(record, message.place()).forEach(step::send);
    }
    return new Output(batch, step.outbox.take(), batch.nextOffsets());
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
      outbox.add(new Outgoing(Topic.REQUESTS, event.runId(), value, Map.of()));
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
}
