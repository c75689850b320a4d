package dev.benchstream.pipeline;

import dev.benchstream.schemas.event.Window;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Sinks;

/** The latest window of each run that is arriving, at any server. */
public final class LiveRuns {
  private final Map<String, Window> latest = new ConcurrentHashMap<>();
  private final Sinks.Many<Window> updates = Sinks.many().multicast().directBestEffort();
  private final Clock clock;
  private final Duration silence;

  public LiveRuns(Clock clock, Duration silence) {
    this.clock = clock;
    this.silence = silence;
  }

  void update(Window window) {
    if (window.last()) {
      latest.remove(window.run());
    } else {
      latest.put(window.run(), window);
    }
    updates.tryEmitNext(window);
  }

  /**
   * Each window as it comes, on a thread that must not be blocked. A subscriber without demand
   * misses it; the next one replaces it anyway.
   */
  public Flux<Window> updates() {
    return updates.asFlux();
  }

  public List<Window> windows() {
    // A run's last window can be missed while this server reconnects.
    Instant cutoff = clock.instant().minus(silence.multipliedBy(2));
    latest.values().removeIf(window -> window.publishedAt().isBefore(cutoff));
    return latest.values().stream()
        .sorted(Comparator.comparing(Window::cluster).thenComparing(Window::run))
        .toList();
  }
}
