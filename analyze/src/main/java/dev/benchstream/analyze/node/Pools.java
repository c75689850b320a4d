package dev.benchstream.analyze.node;

import static dev.benchstream.analyze.detect.Tuning.NODES;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Policy;
import dev.benchstream.analyze.detect.Offset;
import dev.benchstream.analyze.detect.Robust;
import dev.benchstream.analyze.series.RunLabels;
import dev.benchstream.schemas.run.Run;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Each cluster's pool as of any time. Every answer follows from the weeks before that time alone,
 * so what is remembered here changes none. It is safe for several threads.
 */
public final class Pools {
  private static final int MOST_JOBS = 2000;

  /** Of visits, which are needed only for some days. Each takes a few hundred bytes. */
  private static final long MOST_VISITS = 40_000;

  /** Of jobs, and of nodes' offsets. Each sweep that is read from its start needs every day's. */
  private static final long MOST_FITTED =
      Math.min(400_000, Runtime.getRuntime().maxMemory() / 12_000);

  private record Day(String cluster, LocalDate date) {
    Day plus(long days) {
      return new Day(cluster, date.plusDays(days));
    }

    Instant start() {
      return date.atStartOfDay(ZoneOffset.UTC).toInstant();
    }
  }

  private final Cache<Day, Map<String, List<Visit>>> visits = cache(MOST_VISITS, Pools::size);
  private final Cache<Day, Map<String, List<NodeJob>>> jobs = cache(MOST_FITTED, Pools::size);
  private final Cache<Day, NodeOffsets> pools = cache(MOST_FITTED, NodeOffsets::size);

  private static <T> Cache<Day, T> cache(long most, ToIntFunction<T> size) {
    return Caffeine.newBuilder()
        .executor(Runnable::run)
        .maximumWeight(most)
        .weigher((Day day, T value) -> 1 + size.applyAsInt(value))
        .build();
  }

  private static int size(Map<String, ? extends List<?>> bySweep) {
    return bySweep.values().stream().mapToInt(List::size).sum();
  }

  // A full cache would keep what was used most often, and so refuse the cluster whose turn it is.
  private static <T> T get(Cache<Day, T> cache, Day day, Function<Day, T> compute) {
    T known = cache.getIfPresent(day);
    if (known == null && isNearlyFull(cache.policy().eviction().orElseThrow())) {
      cache.asMap().keySet().removeIf(other -> !other.cluster.equals(day.cluster));
    }
    return known != null ? known : cache.get(day, compute);
  }

  private static boolean isNearlyFull(Policy.Eviction<?, ?> cache) {
    return cache.weightedSize().orElseThrow() > 0.9 * cache.getMaximum();
  }

  /** The cluster's runs, or the decisions on them, have changed from this time on. */
  public void forget(String cluster, Instant from) {
    for (Cache<Day, ?> cache : List.of(visits, jobs, pools)) {
      cache
          .asMap()
          .keySet()
          .removeIf(day -> day.cluster.equals(cluster) && day.plus(1).start().isAfter(from));
    }
  }

  /** From the days before this time's, so that all of one night's sweeps share one fit. */
  public NodeOffsets before(String cluster, Instant time, Visits fleet) {
    return get(
        pools,
        new Day(cluster, NodeJob.dayOf(time)),
        day -> NodeOffsets.of(fit(day, List.of(), fleet)));
  }

  /** The offset of a stored run's node, as the days around the run show it. */
  public Offset inHindsight(Run run, Visits fleet) {
    String node = RunLabels.node(run);
    Offset found =
        node == null
            ? null
            : before(run.cluster(), run.time().plus(Duration.ofDays(NODES.nearDays())), fleet)
                .of(node, run.time());
    return Objects.requireNonNullElse(found, Offset.NONE);
  }

  /** From every run up to and including this time. */
  public Pool asOf(String cluster, Instant time, Visits fleet) {
    Day day = new Day(cluster, NodeJob.dayOf(time));
    return fit(day, jobsOf(day, time, fleet), fleet);
  }

  private Pool fit(Day day, List<NodeJob> today, Visits fleet) {
    List<NodeJob> window = new ArrayList<>(today);
    for (int ago = 1; ago <= NODES.days() && window.size() < MOST_JOBS; ago++) {
      allJobsOf(day.plus(-ago), fleet).values().forEach(window::addAll);
    }
    window.sort(NodeJob.BY_TIME);
    return PoolFit.of(Robust.last(MOST_JOBS, window));
  }

  private List<NodeJob> jobsOf(Day day, Instant until, Visits fleet) {
    return allJobsOf(day, fleet).keySet().stream()
        .flatMap(sweep -> jobsOf(sweep, day, until, fleet).stream())
        .toList();
  }

  /** The cluster's jobs of this time's day, up to it. */
  List<NodeJob> jobsOf(String cluster, Instant until, Visits fleet) {
    return jobsOf(new Day(cluster, NodeJob.dayOf(until)), until, fleet);
  }

  /** A sweep's jobs of this time's day, up to it. */
  List<NodeJob> jobsOf(String cluster, String sweep, Instant until, Visits fleet) {
    return jobsOf(sweep, new Day(cluster, NodeJob.dayOf(until)), until, fleet);
  }

  // A job rests only on those that began before it, so only one that is under way must be cut
  // short.
  private List<NodeJob> jobsOf(String sweep, Day day, Instant until, Visits fleet) {
    List<NodeJob> begun =
        allJobsOf(day, fleet).getOrDefault(sweep, List.of()).stream()
            .filter(job -> !job.first().time().isAfter(until))
            .toList();
    return begun.stream().anyMatch(job -> job.end().isAfter(until))
        ? jobsAmong(visitsNear(day, fleet), sweep, day, until)
        : begun;
  }

  private Map<String, List<NodeJob>> allJobsOf(Day day, Visits fleet) {
    return get(
        jobs,
        day,
        same -> {
          Set<String> sweeps = visitsOf(day, fleet).keySet();
          List<Map<String, List<Visit>>> near =
              sweeps.isEmpty() ? List.of() : visitsNear(day, fleet);
          // Days are taken in their order, and the cache would rather keep this one than the next.
          visits.invalidate(day.plus(-NODES.nearDays() - 1L));
          return sweeps.stream()
              .collect(
                  Collectors.toMap(
                      sweep -> sweep, sweep -> jobsAmong(near, sweep, day, Instant.MAX)));
        });
  }

  private static List<NodeJob> jobsAmong(
      List<Map<String, List<Visit>>> days, String sweep, Day day, Instant until) {
    return NodeJob.of(
        day.date,
        days.stream()
            .flatMap(bySweep -> bySweep.getOrDefault(sweep, List.of()).stream())
            .filter(visit -> !visit.time().isAfter(until))
            .toList());
  }

  private List<Map<String, List<Visit>>> visitsNear(Day day, Visits fleet) {
    return IntStream.rangeClosed(-NODES.nearDays(), 0)
        .mapToObj(ahead -> visitsOf(day.plus(ahead), fleet))
        .toList();
  }

  private Map<String, List<Visit>> visitsOf(Day day, Visits fleet) {
    return get(
        visits,
        day,
        same ->
            fleet.visits(day.cluster, day.start(), day.plus(1).start()).stream()
                .collect(Collectors.groupingBy(Visit::sweep)));
  }
}
