package dev.benchstream.pipeline;

import dev.benchstream.alert.Courier;
import dev.benchstream.alert.DeliveryJournal;
import dev.benchstream.alert.Notifier;
import dev.benchstream.alert.message.AlertEvent;
import dev.benchstream.catalog.CatalogChange;
import dev.benchstream.catalog.ReaderPool;
import dev.benchstream.catalog.Snapshot;
import dev.benchstream.kafka.PartitionLease;
import dev.benchstream.schemas.avro.Codec;
import dev.benchstream.schemas.avro.Topic;
import dev.benchstream.schemas.problem.Delivery;
import dev.benchstream.schemas.problem.Delivery.Place;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Hands one channel the events that the catalog holds, while this server owns the channel.
 *
 * @param start where a channel begins that is new
 */
record DeliverStep(Wiring wiring, Sending sending, Notifier notifier, Map<Topic, Long> start) {
  /** The topics whose events are delivered. Each channel's group keeps an offset in each. */
  static final List<Topic> TOPICS = List.of(Topic.INCIDENTS, Topic.PROBLEMS);

  private static final int MOST_PER_BATCH = 500;
  private static final int MOST_PROBLEM_EVENTS = 100;
  private static final Duration TICK = Duration.ofSeconds(1);

  private record Known(Optional<Delivery> state, Optional<Place> restored) {}

  private record Pending(List<AlertEvent> events, Place next) {}

  Mono<Void> whileOwner(PartitionLease lease) {
    return wiring
        .whenCaughtUp(Wiring.HISTORY)
        .then(
            read(
                catalog ->
                    new Known(
                        catalog.deliveries().stateOf(notifier.name()),
                        catalog.deliveries().restoredSince(notifier.name()))))
        .flatMap(known -> resume(lease, known.state, known.restored));
  }

  private Mono<Void> resume(
      PartitionLease lease, Optional<Delivery> state, Optional<Place> restored) {
    // The group's offsets also pass the events that needed no message, and so left no record.
    Map<Topic, Long> committed = lease.offsets();
    Place from =
        placeOf(committed)
            .orLater(restored.orElse(Place.START))
            .orLater(
                state.map(Delivery::place).orElse(placeOf(committed.isEmpty() ? start : Map.of())));
    DeliveryJournal journal =
        new DeliveryJournal(
            new Delivery(
                notifier.name(),
                from,
                state.map(Delivery::outage).orElse(null),
                state.map(Delivery::receipts).orElse(List.of())),
            step ->
                sending.acknowledged(
                    List.of(Outgoing.of(Codec.DELIVERIES, step.channel(), step, Map.of()))));
    Courier courier = new Courier(notifier, journal, placeOf(wiring.catalog().positions()));
    // A channel with offsets and no record was in use before deliveries were recorded.
    Place told = restored.orElse(committed.isEmpty() ? Place.START : from);
    return (state.isEmpty() || restored.isPresent() ? courier.enrol(told) : Mono.<Void>empty())
        .then(courier.introduce())
        .thenMany(Mono.defer(() -> round(lease, journal, courier)).repeat())
        .then();
  }

  /** Tends to what is due until there are new events, and then delivers a batch of them. */
  private Mono<Void> round(PartitionLease lease, DeliveryJournal journal, Courier courier) {
    Place from = journal.place();
    Map<Topic, Long> offsets =
        Map.of(Topic.INCIDENTS, from.incidents(), Topic.PROBLEMS, from.problems());
    lease.commit(offsets, "");
    return Flux.interval(TICK)
        .onBackpressureDrop()
        .takeUntilOther(
            new Settling(wiring.catalog(), sending.stage()).events(offsets, notifier.settle()))
        .concatMap(tick -> courier.tend(), 0)
        .then(read(catalog -> pending(from, catalog)))
        .flatMap(batch -> courier.deliver(batch.events(), batch.next()))
        .then(courier.tend());
  }

  private static Pending pending(Place from, Snapshot catalog) {
    List<CatalogChange.IncidentChanged> events =
        catalog.incidents().eventsFrom(from.incidents(), MOST_PER_BATCH);
    List<CatalogChange.Announced> problemEvents =
        catalog.incidents().problemEventsFrom(from.problems(), MOST_PROBLEM_EVENTS);
    // Past the last of either there may be records that the catalog ignored.
    Place end = placeOf(catalog.positions());
    return new Pending(
        Stream.<CatalogChange>concat(events.stream(), problemEvents.stream())
            .map(CatalogIncidents::event)
            .toList(),
        new Place(
            events.size() < MOST_PER_BATCH ? end.incidents() : from.incidents(),
            problemEvents.size() < MOST_PROBLEM_EVENTS ? end.problems() : from.problems()));
  }

  private static Place placeOf(Map<Topic, Long> offsets) {
    return new Place(
        offsets.getOrDefault(Topic.INCIDENTS, 0L), offsets.getOrDefault(Topic.PROBLEMS, 0L));
  }

  private <T> Mono<T> read(Function<Snapshot, T> questions) {
    return sending.stage().call(() -> wiring.catalog().read(ReaderPool.NOTIFY, questions));
  }
}
