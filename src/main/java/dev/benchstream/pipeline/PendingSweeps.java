package dev.benchstream.pipeline;

import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The sweeps that the judge has yet to look at. Thread-safe. */
final class PendingSweeps {
  /** Runs published together arrive out of order; judging a part could open a false incident. */
  private static final Duration PAUSE = Duration.ofMillis(300);

  private static final Duration LONGEST_WAIT = Duration.ofSeconds(5);

  private final LongSupplier nanos;
  private final Map<String, Debouncer> changed = new LinkedHashMap<>();
  private final Set<String> unfinished = new LinkedHashSet<>();
  private Set<String> takenForReview = Set.of();
  private final Set<String> review = new LinkedHashSet<>();
  private final Map<String, Instant> appointments = new HashMap<>();

  PendingSweeps(LongSupplier nanos) {
    this.nanos = nanos;
  }

  /** Something about this sweep has changed. */
  synchronized void changed(String sweep) {
    changed.computeIfAbsent(sweep, same -> new Debouncer(PAUSE, LONGEST_WAIT, nanos)).touch();
  }

  /** These may have changed, and are to be looked at when nothing else is waiting. */
  synchronized void review(Collection<String> sweeps) {
    review.addAll(sweeps);
  }

  /**
   * A sweep that was taken but not judged. It is first in the next turn, unless it was only for
   * review.
   */
  synchronized void putBack(String sweep) {
    (takenForReview.contains(sweep) ? review : unfinished).add(sweep);
  }

  /** The sweep is to be looked at again at this time, or not at all for null. */
  synchronized void recheck(String sweep, @Nullable Instant time) {
    appointments.compute(sweep, (unused, replaced) -> time);
  }

  /** Removes and returns the sweeps whose turn it is. */
  synchronized Set<String> take(int most, Instant now) {

    Stream<String> settled =
        changed.entrySet().stream().filter(e -> e.getValue().hasSettled()).map(Map.Entry::getKey);
    Stream<String> due =
        appointments.entrySet().stream()
            .filter(e -> !e.getValue().isAfter(now))
            .map(Map.Entry::getKey);
    Stream<String> idle = review.stream().filter(sweep -> !changed.containsKey(sweep));
    Set<String> turn =
        Stream.of(unfinished.stream(), settled, due, idle)
            .flatMap(sweeps -> sweeps)
            .limit(most)
            .collect(Collectors.toCollection(LinkedHashSet::new));
    takenForReview =
        turn.stream()
            .filter(
                sweep ->
                    review.contains(sweep)
                        && !changed.containsKey(sweep)
                        && !unfinished.contains(sweep))
            .collect(Collectors.toSet());
    unfinished.removeAll(turn);
    changed.keySet().removeAll(turn);
    review.removeAll(turn);
    appointments.keySet().removeAll(turn);
    return turn;
  }

  synchronized int size() {
    return changed.size() + unfinished.size() + review.size();
  }

  synchronized List<Instant> appointments() {
    return List.copyOf(appointments.values());
  }
}
