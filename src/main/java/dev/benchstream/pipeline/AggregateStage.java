package dev.benchstream.pipeline;

import static java.util.Objects.requireNonNull;

import dev.benchstream.analyze.aggregate.Copies;
import dev.benchstream.analyze.aggregate.EventLog;
import dev.benchstream.analyze.aggregate.LogAggregator;
import dev.benchstream.analyze.aggregate.Span;
import dev.benchstream.catalog.Stamps;
import dev.benchstream.catalog.StoredRun;
import dev.benchstream.kafka.GroupReader;
import dev.benchstream.kafka.LogReader;
import dev.benchstream.kafka.Message;
import dev.benchstream.schemas.Rejection;
import dev.benchstream.schemas.Run;
import dev.benchstream.schemas.RunEvent;
import dev.benchstream.schemas.Topic;
import dev.benchstream.schemas.Window;
import dev.benchstream.schemas.avro.Codec;
import dev.benchstream.schemas.text.Faults;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * Run events in; windows and runs out. It commits no further than the first event of its oldest
 * open run, so whoever has the partition next rebuilds those runs by reading again.
 */
final class AggregateStage
    implements Stage.Life<GroupReader.Batch>, LogAggregator.Output, EventLog {
  /** How often open runs are looked over for windows to publish. */
  private static final long WINDOW_NANOS = Duration.ofMillis(50).toNanos();

  private final Wiring wiring;
  private final Gauges gauges;
  private final String topicId;
  private final GroupReader reader;
  private final Outbox outbox;
  private final LogAggregator aggregator;

  /** By partition, the offset after the last event taken. */
  private final Map<Integer, Long> taken = new HashMap<>();

  private CompletableFuture<Long> lastRunSent = CompletableFuture.completedFuture(-1L);
  private @Nullable LogReader rereader;
  private long windowsDue = System.nanoTime();

  AggregateStage(Wiring wiring, Gauges gauges, LogAggregator.Limits limits) {
    this.wiring = wiring;
    this.gauges = gauges;
    topicId = requireNonNull(wiring.topicIds().get(Topic.REQUESTS));
    outbox = new Outbox(wiring.sender(), gauges);
    reader = wiring.join(Topic.REQUESTS, "aggregate");
    aggregator = new LogAggregator(this, limits, wiring.clock(), this);
  }

  @Override
  public GroupReader.Batch next() {
    Map<Integer, Long> needed = new HashMap<>();
    taken.forEach(
        (partition, next) ->
            needed.put(partition, aggregator.oldestNeeded(partition).orElse(next)));
    reader.commit(needed);
    GroupReader.Batch batch = reader.poll(Wiring.POLL);
    gauges.lag("aggregate", batch.lag());
    return batch;
  }

  @Override
  public Mono<Void> process(GroupReader.Batch batch) {
    batch.lost().forEach(aggregator::forget);
    taken.keySet().removeAll(batch.lost());
    if (batch.messages().stream().anyMatch(message -> !taken.containsKey(message.partition()))) {
      // A partition's last owner may have ended runs whose events are about to come again.
      wiring.catchUp(Topic.RUNS);
    }
    for (Message message : batch.messages()) {
      take(message);
      publishWindowsIfDue();
    }
    publishWindowsIfDue();
    if (batch.reachesTheEnd()) {
      aggregator.endSilentRuns();
    }
    gauges.openRuns.set(aggregator.openRuns());
    return outbox.acknowledged();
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
    aggregator.accept(event, message.partition(), message.offset());
  }

  private void publishWindowsIfDue() {
    if (System.nanoTime() - windowsDue >= 0) {
      windowsDue = System.nanoTime() + WINDOW_NANOS;
      aggregator.publishWindows(System.nanoTime());
    }
  }

  @Override
  public void window(Window window) {
    outbox.send(Codec.WINDOWS, window.run(), window, Map.of());
  }

  @Override
  public void run(Run run, Span span) {
    if (!addsNothing(run)) {
      lastRunSent =
          outbox.send(Topic.RUNS, run.id(), Codec.RUNS.encode(run), Stamps.span(topicId, span));
    }
  }

  // Publishing a whole results tree every night must not grow a topic that is kept for ever.
  private boolean addsNothing(Run run) {
    if (spanOfResult(run.id()).isEmpty()) {
      return false;
    }
    wiring.catchUpTo(Topic.RUNS, lastRunSent.join());
    return wiring
        .catalog()
        .read(catalog -> catalog.runs().get(run.id()))
        .map(StoredRun::run)
        .filter(
            stored -> stored.provenance().finished() && Copies.merge(stored, run).equals(stored))
        .isPresent();
  }

  @Override
  public void counted(int fresh, int duplicates) {
    gauges.records.increment(fresh);
    gauges.duplicates.increment(duplicates);
  }

  @Override
  public Optional<Span> spanOfResult(String runId) {
    return wiring.catalog().read(catalog -> catalog.runs().span(runId, topicId));
  }

  @Override
  public void replay(String runId, Span span, Consumer<RunEvent> events) {
    if (rereader == null) {
      rereader = new LogReader(wiring.kafka());
    }
    rereader.read(
        Topic.REQUESTS,
        span.partition(),
        span.first(),
        span.last(),
        message -> {
          if (runId.equals(message.key())) {
            // One that cannot be read was rejected when it first came.
            Codec.REQUESTS.decodeIfReadable(message.value()).ifPresent(events);
          }
        });
  }

  @Override
  public void close() {
    reader.close();
    if (rereader != null) {
      rereader.close();
    }
  }
}
