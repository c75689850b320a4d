package dev.benchstream.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.benchstream.access.Grant;
import dev.benchstream.catalog.Catalog;
import dev.benchstream.catalog.Change;
import dev.benchstream.catalog.Snapshot;
import dev.benchstream.http.Call;
import dev.benchstream.http.HttpError;
import dev.benchstream.http.Reply;
import dev.benchstream.http.Route;
import dev.benchstream.pipeline.LiveRuns;
import dev.benchstream.pipeline.Wiring;
import dev.benchstream.schemas.Topic;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Schedulers;

/** Server-sent events. Each subscriber has a bounded queue, and is cut off when it is full. */
final class EventRoutes {
  private static final int QUEUE = 4_096;

  /** Past this, loading the lists again is cheaper than a replay. */
  private static final int MOST_REPLAYED = 1_000;

  private static final Duration HEARTBEAT = Duration.ofSeconds(10);

  private final Wiring wiring;
  private final Catalog catalog;
  private final LiveRuns live;
  private final List<Consumer<StreamEvent>> subscribers = new CopyOnWriteArrayList<>();
  private final Sinks.Many<Boolean> rebuilt = Sinks.many().multicast().directBestEffort();
  private final Counter dropped;

  /** How a stream begins: its first event, what the subscriber missed, and where it stands. */
  private record Opening(String event, Bookmark from, List<Change.News> missed) {}

  EventRoutes(Wiring wiring, LiveRuns live) {
    this.wiring = wiring;
    this.live = live;
    catalog = wiring.catalog();
    Gauge.builder("benchstream.subscribers", subscribers::size)
        .description("Open event streams")
        .register(wiring.meters());
    dropped =
        Counter.builder("benchstream.subscribers.dropped")
            .description("Event streams cut off for not reading")
            .register(wiring.meters());
    // Both last as long as what they listen to.
    catalog.changes().subscribe(this::announce);
    live.updates().subscribe(window -> broadcast(() -> StreamEvent.of(window)));
  }

  List<Route> routes() {
    return List.of(
        new Route(
            "GET",
            "/api/v1/events",
            Grant.Need.READ,
            call -> Mono.fromSupplier(() -> subscribe(call))));
  }

  private void announce(Change change) {
    if (change instanceof Change.News news) {
      broadcast(() -> StreamEvent.of(news));
    } else if (change instanceof Change.CaughtUp) {
      rebuilt.tryEmitNext(true);
    }
  }

  private void broadcast(Supplier<StreamEvent> event) {
    if (!subscribers.isEmpty()) {
      StreamEvent written = event.get();
      subscribers.forEach(subscriber -> subscriber.accept(written));
    }
  }

  private Reply subscribe(Call call) {
    call.allowing("cluster", "model", "run");
    if (!catalog.isReady()) {
      throw new HttpError(503, "the catalog is catching up with Kafka; try again shortly");
    }
    StreamEvent.Filter filter =
        new StreamEvent.Filter(call.queries("cluster"), call.queries("model"), call.queries("run"));
    Sinks.Many<StreamEvent> queue =
        Sinks.many().unicast().onBackpressureBuffer(new LinkedBlockingQueue<>(QUEUE));
    Consumer<StreamEvent> subscriber =
        new Consumer<>() {
          @Override
          public void accept(StreamEvent event) {
            if (filter.test(event)
                && queue.tryEmitNext(event) == Sinks.EmitResult.FAIL_OVERFLOW
                && subscribers.remove(this)) {
              dropped.increment();
              call.hangUp();
            }
          }
        };
    // Listening starts before the catalog is read, so that nothing falls between the two.
    Flux<String> events =
        Mono.fromSupplier(() -> opening(call.header("Last-Event-ID")))
            .subscribeOn(Schedulers.boundedElastic())
            .flatMapMany(opening -> stream(opening, filter, queue.asFlux()))
            .doFirst(() -> subscribers.add(subscriber))
            .doFinally(signal -> subscribers.remove(subscriber));
    Flux<String> heartbeats =
        Flux.interval(HEARTBEAT).onBackpressureDrop().map(tick -> ": alive\n\n");
    // A rebuilt catalog has told nobody of what it took in; reconnecting replays that.
    return Reply.streamed(
            "text/event-stream",
            Flux.merge(events, heartbeats)
                .takeUntilOther(rebuilt.asFlux())
                .map(text -> text.getBytes(UTF_8)))
        .withHeader("X-Accel-Buffering", "no");
  }

  private Flux<String> stream(Opening opening, StreamEvent.Filter filter, Flux<StreamEvent> fresh) {
    AtomicReference<Bookmark> sent = new AtomicReference<>(opening.from());
    String first =
        "retry: 1000\nid: "
            + opening.from()
            + "\n"
            + StreamEvent.text(opening.event(), Map.of("time", wiring.clock().instant()));
    return Flux.concat(
            Flux.fromIterable(opening.missed()).map(StreamEvent::of),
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
    Optional<Bookmark> asked =
        Optional.ofNullable(lastEventId)
            .flatMap(Bookmark::parse)
            .filter(mark -> mark.log().equals(catalog.logId()));
    if (asked.isPresent() && !catalog.reached(asked.get().next())) {
      // The subscriber comes from a server that was a moment ahead of this one.
      wiring.catchUp(Bookmark.TOPICS.toArray(Topic[]::new));
    }
    return catalog.read(
        snapshot -> {
          Bookmark now = Bookmark.at(catalog.logId(), snapshot.positions());
          Optional<Opening> resumed =
              asked
                  .filter(mark -> catalog.reached(mark.next()))
                  .map(mark -> new Opening("ready", mark, missedSince(mark, snapshot)))
                  .filter(opening -> opening.missed().size() <= MOST_REPLAYED);
          return resumed.orElse(
              new Opening(
                  lastEventId == null || lastEventId.isEmpty() ? "ready" : "reset",
                  now,
                  List.of()));
        });
  }

  private static List<Change.News> missedSince(Bookmark mark, Snapshot snapshot) {
    List<Change.News> missed =
        new ArrayList<>(snapshot.runs().storedFrom(mark.runs(), MOST_REPLAYED + 1));
    missed.addAll(snapshot.runs().judgedFrom(mark.verdicts(), MOST_REPLAYED + 1));
    missed.addAll(snapshot.incidents().eventsFrom(mark.incidents(), MOST_REPLAYED + 1));
    return missed;
  }
}
