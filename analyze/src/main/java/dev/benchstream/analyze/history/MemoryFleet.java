package dev.benchstream.analyze.history;

import dev.benchstream.analyze.node.Visit;
import dev.benchstream.analyze.series.RunLabels;
import dev.benchstream.analyze.series.SeriesKeys;
import dev.benchstream.analyze.series.SeriesRun;
import dev.benchstream.analyze.series.Sweeps;
import dev.benchstream.schemas.decision.Decision;
import dev.benchstream.schemas.run.Commits;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.verdict.Series;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A fleet of runs that are all at hand. It is safe for several threads. */
public final class MemoryFleet implements Fleet {
  private static final Comparator<SeriesRun> BY_TIME =
      Comparator.comparing(SeriesRun::run, Run.BY_TIME);

  private final Map<String, List<SeriesRun>> bySweep = new LinkedHashMap<>();
  private final Map<String, List<Run>> bySeries = new HashMap<>();
  private final Map<String, List<Report>> byCommit = new HashMap<>();
  private final Map<String, List<Visit>> visits = new HashMap<>();
  private final List<Decision> decisions;

  /** Takes runs in any order, and the whole log of decisions. */
  public MemoryFleet(Map<Series, List<Run>> runs, List<Decision> log) {
    decisions = Decision.standing(log);
    Set<Decision.Action> decided =
        decisions.stream().map(Decision::action).collect(Collectors.toSet());
    runs.forEach(
        (series, own) -> {
          String sweepId = Sweeps.idOf(series);
          List<SeriesRun> sweep = bySweep.computeIfAbsent(sweepId, id -> new ArrayList<>());
          bySeries.put(series.id(), own.stream().sorted(Run.BY_TIME).toList());
          for (Run run : own) {
            sweep.add(new SeriesRun(series, run));
            Visit.of(series, sweepId, run)
                .filter(visit -> !decided.contains(new Decision.Exclude(run.id())))
                .ifPresent(
                    visit ->
                        visits
                            .computeIfAbsent(series.cluster(), key -> new ArrayList<>())
                            .add(visit));
            String commit = RunLabels.commit(run);
            if (commit != null && !SeriesKeys.isPullRequest(run)) {
              byCommit
                  .computeIfAbsent(Commits.key(commit), key -> new ArrayList<>())
                  .add(new Report(series, sweepId, run.time()));
            }
          }
        });
    bySweep.values().forEach(sweep -> sweep.sort(BY_TIME));
    visits
        .values()
        .forEach(all -> all.sort(Comparator.comparing(Visit::time).thenComparing(Visit::run)));
  }

  public List<String> sweeps() {
    return List.copyOf(bySweep.keySet());
  }

  public List<Run> runsOf(Series series) {
    return bySeries.getOrDefault(series.id(), List.of());
  }

  @Override
  public List<SeriesRun> runsAfter(String sweep, @Nullable Run after, int limit) {
    List<SeriesRun> runs = bySweep.getOrDefault(sweep, List.of());
    int from = after == null ? 0 : count(runs, run -> Run.BY_TIME.compare(run.run(), after) <= 0);
    return runs.subList(from, from + Math.min(limit, runs.size() - from));
  }

  @Override
  public List<Run> runsUntil(Series series, Instant time, int limit) {
    List<Run> runs = runsOf(series);
    Deque<Run> last = new ArrayDeque<>();
    for (int i = count(runs, run -> !run.time().isAfter(time)) - 1;
        i >= 0 && last.size() < limit;
        i--) {
      if (!SeriesKeys.isPullRequest(runs.get(i))) {
        last.addFirst(runs.get(i));
      }
    }
    return List.copyOf(last);
  }

  /** How many items pass a test that only the first ones pass. */
  private static <T> int count(List<T> items, Predicate<T> early) {
    return -1 - Collections.binarySearch(items, null, (item, unused) -> early.test(item) ? -1 : 1);
  }

  @Override
  public List<Run> runsNamed(Series series, Collection<String> ids) {
    return runsOf(series).stream().filter(run -> ids.contains(run.id())).toList();
  }

  @Override
  public List<Report> reportsOf(String commit, Instant from, Instant to) {
    return byCommit.getOrDefault(Commits.key(commit), List.of()).stream()
        .filter(report -> !report.time().isBefore(from) && !report.time().isAfter(to))
        .toList();
  }

  @Override
  public List<Decision> decisionsOn(Series series) {
    return decisions;
  }

  @Override
  public List<Visit> visits(String cluster, Instant from, Instant to) {
    List<Visit> all = visits.getOrDefault(cluster, List.of());
    return all.subList(
        count(all, visit -> visit.time().isBefore(from)),
        count(all, visit -> visit.time().isBefore(to)));
  }

  @Override
  public Optional<Instant> lastVisit(String cluster) {
    return Optional.ofNullable(visits.get(cluster)).map(all -> all.get(all.size() - 1).time());
  }
}
