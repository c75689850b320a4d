package dev.benchstream.pipeline;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;

/**
 * Puts off the sweeps of a cluster while its history is arriving. Runs of the past reach back into
 * every sweep on their nodes, so each part of an import would have all of them judged again.
 * Thread-safe.
 */
final class Imports {
  /**
   * The catalog takes a large import in batches, seconds apart. A few runs should not wait so long.
   */
  private static final Duration LEAST_PAUSE = Duration.ofMillis(300);

  private static final Duration PAUSE_PER_RUN = Duration.ofMillis(3);
  private static final int MOST_RUNS_COUNTED = 1000;
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(10);

  private record Arrival(long first, long latest, int runs) {
    boolean hasEnded(long now) {
      return now - latest >= LEAST_PAUSE.plus(PAUSE_PER_RUN.multipliedBy(runs)).toNanos()
          || now - first >= LONGEST_WAIT.toNanos();
    }
  }

  private final LongSupplier nanos;
  private final Map<String, Arrival> arriving = new HashMap<>();
  private final Map<String, Set<String>> waiting = new HashMap<>();

  Imports(LongSupplier nanos) {
    this.nanos = nanos;
  }

  /** A run of the past has come, and more may follow. */
  synchronized void note(String cluster) {
    long now = nanos.getAsLong();
    arriving.merge(
        cluster,
        new Arrival(now, now, 1),
        (before, next) ->
            new Arrival(before.first, now, Math.min(MOST_RUNS_COUNTED, before.runs + 1)));
    waiting.putIfAbsent(cluster, new LinkedHashSet<>());
  }

  /** Whether any has ended. Its sweeps are then to be offered, and released. */
  synchronized boolean takeEnded() {
    return arriving.values().removeIf(one -> one.hasEnded(nanos.getAsLong()));
  }

  /** False if the sweep need not wait. */
  synchronized boolean offer(String cluster, String sweep) {
    Set<String> sweeps = waiting.get(cluster);
    if (sweeps != null) {
      sweeps.add(sweep);
    }
    return sweeps != null;
  }

  /** Removes and returns the sweeps of those that have ended. */
  synchronized List<String> release() {
    List<String> released = new ArrayList<>();
    waiting.forEach(
        (cluster, sweeps) -> released.addAll(arriving.containsKey(cluster) ? Set.of() : sweeps));
    waiting.keySet().retainAll(arriving.keySet());
    return released;
  }

  /** How many sweeps are known to wait, and one at least for each cluster. */
  synchronized int size() {
    return waiting.values().stream().mapToInt(sweeps -> Math.max(1, sweeps.size())).sum();
  }
}
