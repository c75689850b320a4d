package dev.benchstream.alert;

import static org.awaitility.Awaitility.await;

import dev.benchstream.schemas.IncidentEvent;
import dev.benchstream.schemas.Selector;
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
import reactor.core.Disposable;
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

  /** Logs the events and delivers them as one batch. */
  void deliver(Notifier notifier, IncidentEvent... events) {
    notifier.deliver(log.add(events)).block(PATIENCE);
  }

  /** Owns the channel for this many rounds of repeats. */
  void keepAlive(Notifier notifier, int rounds) {
    pauses.clear();
    pausesAllowed = rounds - 1;
    Disposable owning = notifier.keepAlive().subscribe();
    await().atMost(PATIENCE).until(() -> pauses.size() == rounds);
    owning.dispose();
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
