package dev.benchstream.pipeline;

import dev.benchstream.schemas.avro.Codec;
import dev.benchstream.schemas.event.Rejection;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Collects the records that one batch gives. */
final class Outbox {
  /** One record of garbage could otherwise become a million rejections. */
  private static final int MOST_REJECTIONS = 1_000;

  private final PipelineMetrics metrics;
  private final List<Outgoing> records = new ArrayList<>();
  private int rejections;

  Outbox(PipelineMetrics metrics) {
    this.metrics = metrics;
  }

  void add(Outgoing record) {
    records.add(record);
  }

  void reject(Rejection rejection) {
    metrics.rejections.increment();
    if (++rejections <= MOST_REJECTIONS) {
      Rejection listed =
          rejections < MOST_REJECTIONS
              ? rejection
              : new Rejection(
                  rejection.file(),
                  rejection.line(),
                  rejection.reason() + " (further rejections nearby are counted but not listed)",
                  rejection.run(),
                  rejection.cluster());
      add(Outgoing.of(Codec.REJECTED, rejection.run(), listed, Map.of()));
    }
  }

  /** Hands over what it holds, and starts on the next batch. */
  List<Outgoing> take() {
    List<Outgoing> taken = List.copyOf(records);
    records.clear();
    rejections = 0;
    return taken;
  }
}
