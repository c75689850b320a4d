package dev.benchstream.pipeline;

import static java.util.Objects.requireNonNull;

import dev.benchstream.analyze.aggregate.EventLog;
import dev.benchstream.analyze.aggregate.LogAggregator;
import dev.benchstream.analyze.aggregate.OffsetRange;
import dev.benchstream.catalog.ReaderPool;
import dev.benchstream.catalog.RecordHeaders;
import dev.benchstream.kafka.Batch;
import dev.benchstream.kafka.LogReader;
import dev.benchstream.kafka.Message;
import dev.benchstream.schemas.avro.Codec;
import dev.benchstream.schemas.avro.Topic;
import dev.benchstream.schemas.event.Rejection;
import dev.benchstream.schemas.event.RunEvent;
import dev.benchstream.schemas.event.Window;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.text.Faults;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Mono;

/**
 * Run events in; windows and runs out. It commits no further than the first event of its oldest
 * open run, so whoever has the partition next rebuilds those runs by reading again.
 */
final class AggregateStep implements LogAggregator.Output, EventLog {
  private static final Logger LOG = LoggerFactory.getLogger(AggregateStep.class);

  private final Wiring wiring;
  private final PipelineMetrics metrics;
  private final Stage stage;
  private final String topicId;
  private final Outbox outbox;
  private final RepublishFilter repeats;
  private final Expiry expiry;
  private final LogAggregator aggregator;

  /** By partition, the offset after the last event taken. */
  private final Map<Integer, Long> taken = new HashMap<>();

  private @Nullable LogReader rereader;

  AggregateStep(Wiring wiring, PipelineMetrics metrics, Stage stage, LogAggregator.Limits limits) {
    this.wiring = wiring;
    this.metrics = metrics;
    this.stage = stage;
    topicId = requireNonNull(wiring.topicIds().get(Topic.REQUESTS));
    outbox = new Outbox(metrics);
    expiry = new Expiry(limits.silence());
    repeats = new RepublishFilter(wiring.catalog(), topicId);
    aggregator = new LogAggregator(this, limits, wiring.clock(), this);
  }

  /** For one batch at a time. */
  Mono<Output> aggregate(Batch batch) {
    // A partition's last owner may have ended runs whose events are about to come again.
    boolean takesOver =
        batch.messages().stream()
            .map(Message::partition)
            .anyMatch(
                partition -> batch.lost().contains(partition) || !taken.containsKey(partition));
    Mono<Void> catalogKnows =
        takesOver || repeats.isFarAhead() ? wiring.whenCaughtUp(List.of(Topic.RUNS)) : Mono.empty();
    return catalogKnows.then(stage.call(() -> take(batch)));
  }

  private Output take(Batch batch) {
    batch.lost().forEach(aggregator::forget);
    taken.keySet().removeAll(batch.lost());
    repeats.forgetStored();
    expiry.note(batch);
    batch.messages().forEach(this::take);
    aggregator.publishWindows(System.nanoTime());
    if (batch.reachesTheEnd()) {
      aggregator.endSilentRuns();
    }
    aggregator.shrinkTo(wiring.memory().roomForOpenRuns());
    wiring.memory().openRunsHold(aggregator.bytes());
    metrics.openRuns.set(aggregator.openRuns());
    Map<Integer, Long> needed = new HashMap<>(taken);
    needed.replaceAll((partition, next) -> aggregator.oldestNeeded(partition).orElse(next));
    return new Output(batch, outbox.take(), needed);
  }

  private void take(Message message) {
    taken.put(message.partition(), message.offset() + 1);
    RunEvent event;
    try {
      event = Codec.REQUESTS.decode(message.value());
    } catch (Codec.Unreadable e) {
      outbox.reject(new Rejection(message.place(), null, Faults.describe(e)));
      return;
    }
    aggregator.accept(event, message.partition(), message.offset(), expiry.earliestStart(message));
  }

  @Override
  public void window(Window window) {
    outbox.add(Outgoing.of(Codec.WINDOWS, window.run(), window, Map.of()));
  }

  @Override
  public void run(Run run, OffsetRange span) {
    if (repeats.isNews(run, span)) {
      outbox.add(Outgoing.of(Codec.RUNS, run.id(), run, RecordHeaders.span(topicId, span)));
    }
  }

  @Override
  public void failed(String runId, RuntimeException cause) {
    LOG.error("no result could be made of run {}", runId, cause);
    outbox.reject(
        new Rejection(
            "run " + runId,
            null,
            "no result could be made of it: " + cause.getClass().getName(),
            runId,
            null));
  }

  @Override
  public void counted(int fresh, int duplicates) {
    metrics.records.increment(fresh);
    metrics.duplicates.increment(duplicates);
  }

  @Override
  public Optional<OffsetRange> spanOfResult(String runId) {
    return wiring
        .catalog()
        .read(ReaderPool.AGGREGATE, catalog -> catalog.runs().span(runId, topicId));
  }

  @Override
  public void replay(String runId, OffsetRange span, Consumer<RunEvent> events) {
    rereader()
        .read(
            Topic.REQUESTS,
            span.partition(),
            span.first(),
            span.last(),
            message -> {
              stage.health().progressed();
              if (runId.equals(message.key())) {
                // One that cannot be read was rejected when it first came.
                Codec.REQUESTS.decodeIfReadable(message.value()).ifPresent(events);
                wiring.memory().openRunsNeed(aggregator.bytes());
              }
            });
  }

  @Override
  public boolean hasExpired(OffsetRange span) {
    return rereader().oldest(Topic.REQUESTS, span.partition()) > span.first();
  }

  private LogReader rereader() {
    if (rereader == null) {
      rereader = new LogReader(wiring.kafka());
    }
    return rereader;
  }

  /** On the stage's thread, after any batch that is still being taken. */
  Mono<Void> close() {
    return stage.run(
        () -> {
          metrics.openRuns.set(0);
          wiring.memory().openRunsHold(0);
          if (rereader != null) {
            rereader.close();
          }
        });
  }
}
