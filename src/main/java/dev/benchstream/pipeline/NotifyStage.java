package dev.benchstream.pipeline;

import dev.benchstream.alert.Notifier;
import dev.benchstream.catalog.Change;
import dev.benchstream.catalog.Snapshot;
import dev.benchstream.kafka.GroupReader;
import dev.benchstream.schemas.IncidentEvent;
import dev.benchstream.schemas.Topic;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * Hands incident events to one channel. Each channel has its own consumer group, and so one owner
 * and its own offset, which is committed only after delivery.
 */
final class NotifyStage implements Stage.Life<GroupReader.Batch> {
  private static final int MOST_PER_BATCH = 500;
  private static final int MOST_EXTRA_WAITS = 9;

  private final Wiring wiring;
  private final Gauges gauges;
  private final Notifier notifier;
  private final GroupReader membership;
  private final Disposable.Swap duty = Disposables.swap();
  private final AtomicLong delivered = new AtomicLong();
  private final AtomicReference<Throwable> fault = new AtomicReference<>();
  private boolean inCharge;

  NotifyStage(Wiring wiring, Gauges gauges, Notifier notifier) {
    this.wiring = wiring;
    this.gauges = gauges;
    this.notifier = notifier;
    membership = wiring.join(Topic.INCIDENTS, group(notifier)).membershipOnly();
  }

  static String group(Notifier notifier) {
    return "notify." + notifier.name();
  }

  // Deliveries run beside this loop, which must keep polling however long a receiver is down.
  @Override
  public GroupReader.Batch next() {
    if (inCharge) {
      membership.commit(Map.of(0, delivered.get()));
    }
    GroupReader.Batch batch = membership.poll(Wiring.POLL);
    if (!batch.lost().isEmpty()) {
      duty.update(Disposables.disposed());
      inCharge = false;
    }
    return batch;
  }

  @Override
  public Mono<Void> process(GroupReader.Batch batch) {
    boolean assigned = !batch.assigned().isEmpty();
    if (assigned && !inCharge && wiring.catalog().isReady()) {
      inCharge = true;
      delivered.set(membership.committed().orElse(0));
      duty.update(Mono.when(notifier.keepAlive(), deliveries()).subscribe(null, fault::set));
    }
    gauges.lag(
        group(notifier),
        inCharge
            ? OptionalLong.of(Math.max(0, folded() - delivered.get()))
            : assigned ? OptionalLong.empty() : batch.lag());
    Throwable failure = fault.get();
    return failure == null ? Mono.empty() : Mono.error(failure);
  }

  private Mono<Void> deliveries() {
    return Mono.delay(Wiring.POLL)
        .filter(tick -> folded() > delivered.get())
        .flatMap(tick -> settled())
        .map(settled -> wiring.catalog().read(this::nextBatch))
        .flatMap(
            batch ->
                notifier
                    .deliver(batch.events())
                    .then(Mono.fromRunnable(() -> delivered.set(batch.next()))))
        .repeat()
        .then();
  }

  /** Waits for a pause in the events, so that one commit's incidents go out together. */
  private Mono<Long> settled() {
    AtomicLong seen = new AtomicLong(folded());
    return Mono.delay(notifier.settle(), Schedulers.boundedElastic())
        .map(tick -> folded())
        .repeat(MOST_EXTRA_WAITS)
        .takeUntil(position -> seen.getAndSet(position) == position)
        .last();
  }

  private long folded() {
    return wiring.catalog().positions().getOrDefault(Topic.INCIDENTS, 0L);
  }

  private record Pending(List<IncidentEvent> events, long next) {}

  private Pending nextBatch(Snapshot catalog) {
    List<Change.IncidentChanged> events =
        catalog.incidents().eventsFrom(delivered.get(), MOST_PER_BATCH);
    // Past the last event there may be records that the catalog ignored.
    long next =
        events.size() == MOST_PER_BATCH
            ? events.get(MOST_PER_BATCH - 1).position() + 1
            : catalog.positions().getOrDefault(Topic.INCIDENTS, 0L);
    return new Pending(events.stream().map(Change.IncidentChanged::event).toList(), next);
  }

  @Override
  public void close() {
    duty.dispose();
    if (inCharge) {
      membership.commit(Map.of(0, delivered.get()));
    }
    membership.close();
  }
}
