package dev.benchstream.pipeline;

import dev.benchstream.catalog.Catalog;
import dev.benchstream.schemas.Topic;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import reactor.core.publisher.Mono;

/** Says when an owner has work: not at each change, but once changes have paused. */
record Settling(Catalog catalog, Stage stage) {
  private static final Duration TICK = Duration.ofMillis(50);
  private static final int MOST_EXTRA_WAITS = 9;

  /** The series to be judged next, once there are any. */
  Mono<Set<String>> series(JudgeStep judge) {
    return stage
        .call(() -> due(judge))
        .filter(series -> !series.isEmpty())
        .repeatWhenEmpty(tries -> tries.delayElements(TICK));
  }

  private Set<String> due(JudgeStep judge) {
    // Read first: the judge has been told of everything before these positions.
    long told = sum(catalog.positions(), Wiring.HISTORY);
    Set<String> due = judge.due();
    if (due.isEmpty() && judge.isIdle()) {
      stage.health().position((double) told);
    }
    stage.health().lag(told - stage.health().position());
    stage.health().progressed();
    return due;
  }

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
              AtomicLong seen = new AtomicLong(folded.getAsLong());
              return Mono.delay(pause)
                  .map(tick -> folded.getAsLong())
                  .repeat(MOST_EXTRA_WAITS)
                  .takeUntil(position -> seen.getAndSet(position) == position)
                  .then();
            }));
  }

  static long sum(Map<Topic, Long> offsets, Collection<Topic> topics) {
    return topics.stream().mapToLong(topic -> offsets.getOrDefault(topic, 0L)).sum();
  }
}
