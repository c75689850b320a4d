package dev.benchstream.analyze.aggregate;

import dev.benchstream.schemas.event.RunEvent;
import dev.benchstream.schemas.run.Run;
import java.time.Clock;
import java.util.LinkedHashMap;
import java.util.Map;
import reactor.core.publisher.Flux;

/**
 * The aggregate stage for a stream that ends, such as a tree of files. {@link LogAggregator} does
 * the same for an endless log.
 */
public final class Aggregator {
  /** The rest of the heap is for parsing, and for sorting when a run ends. */
  private static final double HEAP_SHARE = 0.45;

  private Aggregator() {}

  /** How much memory open runs may take. */
  public static long memoryBudget() {
    return (long) (Runtime.getRuntime().maxMemory() * HEAP_SHARE);
  }

  /**
   * Emits each run, without a profile, as it ends, and ends those still open when the events do. A
   * run that is there in several forms comes once for each: {@link Copies#group} joins them.
   *
   * @param mostBytes of heap for each run
   */
  public static Flux<Run> aggregate(Flux<RunEvent> events, long mostBytes, Clock clock) {
    return Flux.defer(
        () -> {
          Map<String, OpenRun> open = new LinkedHashMap<>();
          Flux<OpenRun> whole =
              events.handle(
                  (event, ended) -> {
                    OpenRun run =
                        open.computeIfAbsent(event.runId(), id -> new OpenRun(id, mostBytes));
                    run.accept(event);
                    if (run.isWhole()) {
                      open.remove(event.runId());
                      ended.next(run);
                    }
                  });
          return whole
              .concatWith(Flux.defer(() -> Flux.fromIterable(open.values())))
              .map(run -> run.close(clock.instant(), false));
        });
  }
}
