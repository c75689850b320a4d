package dev.benchstream.pipeline;

import dev.benchstream.ingest.normalize.Normalizer;
import dev.benchstream.kafka.Batch;
import dev.benchstream.kafka.Message;
import dev.benchstream.schemas.avro.Codec;
import dev.benchstream.schemas.event.Normalized;
import dev.benchstream.schemas.event.RawRecord;
import dev.benchstream.schemas.event.Rejection;
import dev.benchstream.schemas.event.RunEvent;
import java.util.Map;

/** Raw records in; run events and rejections out. It keeps nothing, so batches run in parallel. */
final class NormalizeStep {
  private final Outbox outbox;

  private NormalizeStep(PipelineMetrics metrics) {
    outbox = new Outbox(metrics);
  }

  static Output normalize(Batch batch, PipelineMetrics metrics) {
    NormalizeStep step = new NormalizeStep(metrics);
    for (Message message : batch.messages()) {
      if (message.isTooLarge()) {
        step.send(new Rejection(message.place(), null, Message.TOO_LARGE));
        continue;
      }
      RawRecord record =
          new RawRecord(message.key(), message.headers(), message.value(), message.time());
      Normalizer.normalize(record, message.place(), step::send);
    }
    return new Output(batch, step.outbox.take(), batch.nextOffsets());
  }

  private void send(Normalized result) {
    if (result instanceof RunEvent event) {
      outbox.add(Outgoing.of(Codec.REQUESTS, event.runId(), event, Map.of()));
    } else if (result instanceof Rejection rejection) {
      outbox.reject(rejection);
    }
  }
}
