package dev.benchstream.alert;

import dev.benchstream.alert.channel.ChannelSettings;
import dev.benchstream.alert.channel.ChannelType;
import dev.benchstream.schemas.problem.Delivery;
import dev.benchstream.schemas.problem.Delivery.Place;
import dev.benchstream.schemas.problem.IncidentEvent;
import dev.benchstream.schemas.run.Selector;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** A notifier's surroundings, in which a pause takes no time but moves the clock. */
final class Rig extends Clock {
  static final URI DASHBOARD = URI.create("https://bench.example.com/perf/");
  static final Duration PATIENCE = Duration.ofSeconds(30);

  final MemoryLog log = new MemoryLog();
  final MeterRegistry meters = new SimpleMeterRegistry();
  final List<Duration> pauses = new CopyOnWriteArrayList<>();
  volatile Instant now = TestIncident.NOW;
  Duration timeout = PATIENCE;

  /** Pauses beyond this many never end. */
  volatile int pausesAllowed = 100;

  /** The deliveries topic. */
  final List<Delivery> steps = new CopyOnWriteArrayList<>();

  /** Where a new channel starts; null for the log's end. */
  Place joinsAt;

  boolean inherited;
  private DeliveryJournal journal;
  private Courier courier;

  static ChannelSettings settings(ChannelType type, URI url, @Nullable String secretVariable) {
    return new ChannelSettings(
        "team",
        type,
        Selector.parse("cluster=e*"),
        url.toString(),
        null,
        null,
        null,
        secretVariable,
        null,
        null,
        null,
        null);
  }

  Notifier notifier(ChannelType type, URI url, @Nullable String secret) {
    return new Notifier(
        settings(type, url, secret == null ? null : "SECRET"),
        secret == null ? Map.of() : Map.of("SECRET", secret),
        new Notifier.Context(Duration.ofSeconds(3), DASHBOARD, log, this, meters, pacing()));
  }

  /** With the jitter at its upper end. */
  Pacing pacing() {
    return new Pacing(timeout, this::pause, () -> 1);
  }

  private synchronized Mono<Void> pause(Duration wait) {
    pauses.add(wait);
    if (pauses.size() > pausesAllowed) {
      return Mono.never();
    }
    now = now.plus(wait);
    return Mono.empty();
  }

  /** Owns the channel as a server does that has nothing but the log. */
  Courier takeOver(Notifier notifier) {
    boolean isNew = steps.isEmpty();
    journal =
        new DeliveryJournal(
            isNew
                ? new Delivery("team", joinsAt == null ? log.end() : joinsAt, null, List.of())
                : state(),
            step -> Mono.fromRunnable(() -> steps.add(step)));
    courier = new Courier(notifier, journal, log.end());
    (isNew ? courier.enrol(inherited ? place() : Place.START) : Mono.empty())
        .then(courier.introduce())
        .block(PATIENCE);
    return courier;
  }

  private Delivery state() {
    Delivery last = steps.get(steps.size() - 1);
    return new Delivery(
        "team",
        last.place(),
        last.outage(),
        steps.stream().flatMap(step -> step.receipts().stream()).toList());
  }

  Place place() {
    return journal.place();
  }

  /** The subjects whose messages are kept. */
  List<String> refused() {
    return journal.receipts().stream()
        .filter(receipt -> receipt.refused() != null)
        .map(Delivery.Receipt::subject)
        .toList();
  }

  /** Logs the events and delivers all that is pending as one batch. */
  void deliver(Notifier notifier, IncidentEvent... events) {
    if (courier == null) {
      takeOver(notifier);
    }
    log.add(events);
    courier.deliver(log.from(place()), log.end()).block(PATIENCE);
  }

  void tendAfter(Duration time) {
    now = now.plus(time);
    courier.tend().block(PATIENCE);
  }

  long count(String outcome) {
    return Math.round(
        meters
            .get("benchstream.deliveries")
            .tags("channel", "team", "outcome", outcome)
            .counter()
            .count());
  }

  @Override
  public Instant instant() {
    return now;
  }

  @Override
  public ZoneId getZone() {
    return ZoneOffset.UTC;
  }

  @Override
  public Clock withZone(ZoneId zone) {
    return Clock.fixed(now, zone);
  }
}
