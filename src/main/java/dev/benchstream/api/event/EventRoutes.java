package dev.benchstream.api.event;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.benchstream.access.Grant;
import dev.benchstream.catalog.Catalog;
import dev.benchstream.catalog.CatalogChange;
import dev.benchstream.catalog.Snapshot;
import dev.benchstream.http.Call;
import dev.benchstream.http.HttpError;
import dev.benchstream.http.Reply;
import dev.benchstream.http.Route;
import dev.benchstream.pipeline.LiveRuns;
import dev.benchstream.pipeline.Wiring;
import dev.benchstream.schemas.avro.Topic;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Schedulers;

/** Server-sent events. Each subscriber has a bounded queue, and is cut off when it is full. */
public final class EventRoutes {
  private static final int QUEUE = 4_096;

  /** Past this, loading the lists again is cheaper than a replay. */
  private static final int MOST_REPLAYED = 1_000;

  private static final int REPLAY_PAGE = 25;
  private static final int MOST_SUBSCRIBERS = 256;
  private static final Duration HEARTBEAT = Duration.ofSeconds(10);

  private final Wiring wiring;
  private final Catalog catalog;
  private final LiveRuns live;

  /** Every subscriber takes all at once, into its own queue, so none is ever skipped. */
  private final Sinks.Many<StreamEvent> events = Sinks.many().multicast().directBestEffort();

  private final Counter dropped;

  /** The decisions of one request share their time. */
  private volatile Instant lastDecided = Instant.MIN;

  /**
   * How a stream begins: its first event, where the subscriber stands, and where the catalog does.
   */
  private record Opening(String event, EventId from, EventId until) {}

  public EventRoutes(Wiring wiring, LiveRuns live) {
    this.wiring = wiring;
    this.live = live;
    catalog = wiring.catalog();
    Gauge.builder("benchstream.subscribers", events::currentSubscriberCount)
        .description("Open event streams")
        .register(wiring.meters());
    dropped =
        Counter.builder("benchstream.subscribers.dropped")
            .description("Event streams cut off for not reading")
            .register(wiring.meters());
    // Both last as long as what they listen to.
    catalog.changes().subscribe(this::broadcast);
    live.updates().subscribe(window -> broadcast(() -> StreamEvent.of(window)));
  }

  public List<Route> routes() {
    return List.of(
        new Route(
            "GET",
            "/api/v1/events",
            Grant.Need.READ,
            call -> Mono.fromSupplier(() -> subscribe(call))));
  }

  private void broadcast(CatalogChange change) {
    if (change instanceof CatalogChange.News news) {
      broadcast(() -> StreamEvent.of(news));
    } else if (change instanceof CatalogChange.JobChanged changed) {
      broadcast(() -> StreamEvent.of(changed.job()));
    } else if (change instanceof CatalogChange.WorkerSeen seen) {
      broadcast(() -> StreamEvent.of(seen.worker()));
    } else if (change instanceof CatalogChange.Decided decided
        && !decided.decision().time().equals(lastDecided)) {
      lastDecided = decided.decision().time();
      broadcast(() -> StreamEvent.of(decided.decision()));
    }
  }

  private void broadcast(Supplier<StreamEvent> event) {
    if (events.currentSubscriberCount() > 0) {
      events.tryEmitNext(event.get());
    }
  }

  private Reply subscribe(Call call) {
    call.allowing("cluster", "model", "run");
    if (!catalog.isReady()) {
      throw new HttpError(503, "the catalog is catching up with Kafka; try again shortly");
    }
    if (events.currentSubscriberCount() >= MOST_SUBSCRIBERS) {
      throw new HttpError(
          503, "the server is at its limit of " + MOST_SUBSCRIBERS + " event streams");
    }
    StreamEvent.Filter filter =
        new StreamEvent.Filter(call.queries("cluster"), call.queries("model"), call.queries("run"));
    Runnable cutOff =
        () -> {
          dropped.increment();
          call.hangUp();
        };
    // Listening starts before the catalog is read, so that nothing falls between the two.
    Flux<String> texts =
        EventQueue.filledFrom(
            events.asFlux().filter(filter),
            QUEUE,
            cutOff,
            fresh ->
                Mono.fromSupplier(() -> opening(call.header("Last-Event-ID")))
                    .subscribeOn(Schedulers.boundedElastic())
                    .flatMapMany(opening -> stream(opening, filter, fresh)));

    Flux<String> heartbeats =
        Flux.interval(HEARTBEAT).onBackpressureDrop().map(tick -> ": alive\n\n");
    // A rebuilt catalog has told nobody of what it took in; reconnecting replays that.
    return Reply.streamed(
            "text/event-stream",
            Flux.merge(texts, heartbeats)
                .takeUntilOther(catalog.changes().ofType(CatalogChange.CaughtUp.class))
                .map(text -> text.getBytes(UTF_8)))
        .withHeader("X-Accel-Buffering", "no");
  }

  private Flux<String> stream(Opening opening, StreamEvent.Filter filter, Flux<StreamEvent> fresh) {
    AtomicReference<EventId> sent = new AtomicReference<>(opening.from());
    String first =
        "retry: 1000\nid: "
            + opening.from()
            + "\n"
            + StreamEvent.text(opening.event(), Map.of("time", wiring.clock().instant()));
    return Flux.concat(
            missed(opening).map(StreamEvent::of),
            Flux.fromIterable(live.windows()).map(StreamEvent::of))
        .filter(filter)
        .concatWith(fresh)
        .<String>handle(
            (event, out) -> {
              Topic topic = event.topic();
              if (topic == null) {
                out.next(event.text());
              } else if (!requireNonNull(sent.get()).covers(topic, event.position())) {
                out.next(
                    "id: "
                        + sent.updateAndGet(mark -> mark.after(topic, event.position()))
                        + "\n"
                        + event.text());
              }
            })
        .startWith(first);
  }

  private Opening opening(@Nullable String lastEventId) {
    Optional<EventId> asked =
        Optional.ofNullable(lastEventId)
            .flatMap(EventId::parse)
            .filter(mark -> mark.log().equals(catalog.logId()));
    if (asked.isPresent() && !catalog.reached(asked.get().next())) {
      // The subscriber comes from a server that was a moment ahead of this one.
      wiring.catchUp(EventId.TOPICS.toArray(Topic[]::new));
    }
    EventId now = EventId.at(catalog.logId(), catalog.read(Snapshot::positions));
    return asked
        .filter(mark -> mark.isWithin(MOST_REPLAYED, now))
        .map(mark -> new Opening("ready", mark, now))
        .orElse(
            new Opening(
                lastEventId == null || lastEventId.isEmpty() ? "ready" : "reset", now, now));
  }

  private Flux<CatalogChange.News> missed(Opening opening) {
    EventId from = opening.from();
    EventId until = opening.until();
    return Flux.concat(
        pages(
            from.runs(),
            until.runs(),
            (snapshot, next) -> snapshot.runs().storedFrom(next, REPLAY_PAGE)),
        pages(
            from.verdicts(),
            until.verdicts(),
            (snapshot, next) -> snapshot.runs().judgedFrom(next, REPLAY_PAGE)),
        pages(
            from.incidents(),
            until.incidents(),
            (snapshot, next) -> snapshot.incidents().eventsFrom(next, REPLAY_PAGE)),
        pages(
            from.problems(),
            until.problems(),
            (snapshot, next) -> snapshot.incidents().problemEventsFrom(next, REPLAY_PAGE)));
  }

  // Read only as fast as the subscriber takes them, so that a slow one holds a page and no more.
  private Flux<CatalogChange.News> pages(
      long from, long until, BiFunction<Snapshot, Long, List<? extends CatalogChange.News>> query) {
    return Flux.<List<? extends CatalogChange.News>, Long>generate(
            () -> from,
            (next, pages) -> {
              List<? extends CatalogChange.News> page =
                  next < until ? catalog.read(snapshot -> query.apply(snapshot, next)) : List.of();
              if (page.isEmpty()) {
                pages.complete();
                return next;
              }
              pages.next(page);
              return page.get(page.size() - 1).position() + 1;
            })
        .subscribeOn(Schedulers.boundedElastic())
        .<CatalogChange.News>concatMapIterable(page -> page, 1)
        .filter(news -> news.position() < until);
  }
}
