package dev.benchstream.pipeline;

import dev.benchstream.analyze.judge.Rejudged;
import dev.benchstream.catalog.Snapshot;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One round's passes over its sweeps, side by side. All of them see the catalog at one moment. */
final class SweepPasses {
  /** Each holds a sweep's timeline and verdicts. They share one connection, so more gain little. */
  private static final int THREADS =
      (int)
          Math.max(
              1,
              Math.min(
                  Math.min(4, Runtime.getRuntime().availableProcessors()),
                  Runtime.getRuntime().maxMemory() / (200 << 20)));

  /** A round ends early after this long, or with this many verdicts, so that it stays small. */
  private static final Duration TIME = Duration.ofMillis(700);

  private static final int VERDICTS = 2000 * THREADS;

  private final Queue<String> left;
  private final Map<String, Rejudged> done = new HashMap<>();
  private final long deadline = System.nanoTime() + TIME.toNanos();
  private int verdicts;
  private @Nullable RuntimeException failure;

  /**
   * @param passes in the order in which their sweeps were given
   * @param left the sweeps that the round had no room for
   */
  record Outcome(Map<String, Rejudged> passes, List<String> left) {}

  private SweepPasses(Collection<String> sweeps) {
    left = new ArrayDeque<>(sweeps);
  }

  /** {@code pass} is called from several threads. It is empty for a sweep that cannot be judged. */
  static Outcome of(
      Collection<String> sweeps,
      Snapshot catalog,
      BiFunction<String, Snapshot, Optional<Rejudged>> pass) {
    SweepPasses round = new SweepPasses(sweeps);
    // Not on the common pool: these block, and the replies to alerts are taken there.
    CompletableFuture<?>[] others =
        IntStream.range(1, Math.min(THREADS, sweeps.size()))
            .mapToObj(
                n ->
                    CompletableFuture.runAsync(
                        () -> round.work(catalog.forAnotherThread(), pass),
                        task -> new Thread(task, "judge-pass-" + n).start()))
            .toArray(CompletableFuture<?>[]::new);
    try {
      round.work(catalog, pass);
    } finally {
      // The caller may close the connection as soon as this returns.
      CompletableFuture.allOf(others).join();
    }
    if (round.failure != null) {
      throw round.failure;
    }
    Map<String, Rejudged> inOrder = new LinkedHashMap<>();
    sweeps.forEach(sweep -> inOrder.compute(sweep, (same, none) -> round.done.get(sweep)));
    return new Outcome(inOrder, List.copyOf(round.left));
  }

  private void work(Snapshot catalog, BiFunction<String, Snapshot, Optional<Rejudged>> pass) {
    try {
      for (String sweep = next(); sweep != null; sweep = next()) {
        keep(sweep, pass.apply(sweep, catalog));
      }
    } catch (RuntimeException e) {
      fail(e);
    }
  }

  private synchronized @Nullable String next() {
    boolean full = !done.isEmpty() && (verdicts >= VERDICTS || System.nanoTime() - deadline > 0);
    return full || failure != null ? null : left.poll();
  }

  private synchronized void keep(String sweep, Optional<Rejudged> pass) {
    if (pass.isPresent()) {
      done.put(sweep, pass.get());
      verdicts += pass.get().verdicts().size();
    }
  }

  private synchronized void fail(RuntimeException cause) {
    failure = failure == null ? cause : failure;
  }
}
