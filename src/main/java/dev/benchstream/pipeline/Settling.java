package dev.benchstream.pipeline;

import dev.benchstream.catalog.Catalog;
import dev.benchstream.schemas.avro.Topic;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Says when a channel has work: not at each change, but once changes have paused. */
record Settling(Catalog catalog, Stage stage) {
  static final Duration TICK = Duration.ofMillis(50);
  private static final int MOST_PAUSES = 10;

  /**
   * Waits for events past these offsets and then for a pause, so that one commit's go out together.
   */
  Mono<Void> events(Map<Topic, Long> delivered, Duration pause) {
    LongSupplier folded = () -> sum(catalog.positions(), delivered.keySet());
    Mono<Void> any =
        Mono.firstWithSignal(
            delivered.entrySet().stream()
                .map(next -> catalog.whenReached(Map.of(next.getKey(), next.getValue() + 1)))
                .toList());
    return any.then(
        Mono.defer(
            () -> {
              Debouncer events =
                  new Debouncer(pause, pause.multipliedBy(MOST_PAUSES), System::nanoTime);
              AtomicLong seen = new AtomicLong(-1);
              return Flux.interval(Duration.ZERO, TICK)
                  .map(tick -> folded.getAsLong())
                  .doOnNext(
                      position -> {
                        if (seen.getAndSet(position) != position) {
                          events.touch();
                        }
                      })
                  .takeUntil(position -> events.hasSettled())
                  .then();
            }));
  }

  /** How many records lie between the offsets, in the topics that both name. */
  static double lag(Map<Topic, Long> done, Map<Topic, Long> ends) {
    List<Topic> topics = done.keySet().stream().filter(ends::containsKey).toList();
    return topics.isEmpty()
        ? Double.NaN
        : (double) Math.max(0, sum(ends, topics) - sum(done, topics));
  }

  static long sum(Map<Topic, Long> offsets, Collection<Topic> topics) {
    return topics.stream().mapToLong(topic -> offsets.getOrDefault(topic, 0L)).sum();
  }
}
