package dev.benchstream.pipeline;

import dev.benchstream.alert.Notifier;
import dev.benchstream.catalog.Catalog;
import dev.benchstream.catalog.Change;
import dev.benchstream.catalog.Snapshot;
import dev.benchstream.catalog.internal.ReaderPool;
import dev.benchstream.schemas.IncidentEvent;
import dev.benchstream.schemas.Topic;
import dev.benchstream.schemas.internal.Bulletin;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import reactor.core.publisher.Mono;

/** Hands one channel the events that the catalog holds, while this server owns the channel. */
final class DeliverStep {
  /** The topics whose events are delivered. Each channel's group keeps an offset in each. */
  static final List<Topic> TOPICS = List.of(Topic.INCIDENTS, Topic.PROBLEMS);

  private static final int MOST_PER_BATCH = 500;
  private static final int MOST_BULLETINS = 100;

  private record Pending(
      List<IncidentEvent> events, List<Bulletin> bulletins, Map<Topic, Long> next) {}

  private final Catalog catalog;
  private final Stage stage;
  private final Notifier notifier;

  DeliverStep(Catalog catalog, Stage stage, Notifier notifier) {
    this.catalog = catalog;
    this.stage = stage;
    this.notifier = notifier;
  }

  /** Delivers a batch from these offsets on, however long it takes, and gives those after it. */
  Mono<Map<Topic, Long>> deliver(Map<Topic, Long> from) {
    return stage
        .call(() -> catalog.read(ReaderPool.NOTIFY, snapshot -> pending(from, snapshot)))
        .flatMap(
            batch -> notifier.deliver(batch.events(), batch.bulletins()).thenReturn(batch.next()));
  }

  private static Pending pending(Map<Topic, Long> from, Snapshot catalog) {
    List<Change.IncidentChanged> events =
        catalog.incidents().eventsFrom(from.getOrDefault(Topic.INCIDENTS, 0L), MOST_PER_BATCH);
    List<Change.Announced> bulletins =
        catalog.incidents().bulletinsFrom(from.getOrDefault(Topic.PROBLEMS, 0L), MOST_BULLETINS);
    // Past the last of either there may be records that the catalog ignored.
    Map<Topic, Long> next = new EnumMap<>(catalog.positions());
    next.keySet().retainAll(TOPICS);
    if (events.size() == MOST_PER_BATCH) {
      next.put(Topic.INCIDENTS, events.get(MOST_PER_BATCH - 1).position() + 1);
    }
    if (bulletins.size() == MOST_BULLETINS) {
      next.put(Topic.PROBLEMS, bulletins.get(MOST_BULLETINS - 1).position() + 1);
    }
    return new Pending(
        events.stream().map(Change.IncidentChanged::event).toList(),
        bulletins.stream().map(Change.Announced::bulletin).toList(),
        next);
  }
}
