package dev.benchstream.analyze.gate;

import static java.util.Objects.requireNonNull;

import dev.benchstream.analyze.compare.Candidate;
import dev.benchstream.analyze.compare.ComparisonReport;
import dev.benchstream.analyze.compare.MissingPoint;
import dev.benchstream.analyze.detect.Wording;
import dev.benchstream.analyze.history.MemoryFleet;
import dev.benchstream.analyze.judge.Judge;
import dev.benchstream.analyze.loss.Assessment;
import dev.benchstream.analyze.series.SeriesKeys;
import dev.benchstream.analyze.series.Siblings;
import dev.benchstream.analyze.series.Sweeps;
import dev.benchstream.schemas.decision.Decision;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.verdict.Series;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The candidates for one sweep of the target branch. They are held against its latest runs only,
 * which fix its present level, so a long history costs no more than a short one.
 */
final class GatedSweep {
  private static final int RUNS_OF_A_SERIES = 200;
  private static final int RUNS_OF_A_SWEEP = 5000;
  private static final int LEAST_RUNS_OF_A_SERIES = 12;

  /** A point is expected if it ran this shortly before the sweep last did. */
  private static final Duration EXPECTED_WITHIN = Duration.ofDays(3);

  private final String id;
  private final List<Candidate> candidates;
  private final Gate.Archive archive;
  private final @Nullable String base;
  private final List<Series> siblings;
  private final Map<Series, List<Run>> history = new LinkedHashMap<>();

  GatedSweep(String id, List<Candidate> candidates, Gate.Archive archive, @Nullable String base) {
    this.id = id;
    this.candidates = candidates;
    this.archive = archive;
    this.base = base;
    siblings = new ArrayList<>(siblingsOf(candidates.get(0).series(), archive));
    candidates.forEach(candidate -> siblings.remove(candidate.series()));
    candidates.forEach(candidate -> read(candidate.series(), candidate.runs()));
    // A young series borrows from its nearest neighbours, or continues another tool's.
    for (Series young : List.copyOf(history.keySet())) {
      if (history.getOrDefault(young, List.of()).size() < LEAST_RUNS_OF_A_SERIES) {
        Siblings.nearest(young, siblings, 2).forEach(near -> read(near.series(), List.of()));
      }
    }
  }

  static List<Series> siblingsOf(Series series, Gate.Archive archive) {
    String sweep = Sweeps.idOf(series);
    return archive.relativesOf(series).stream()
        .filter(other -> !other.equals(series) && Sweeps.idOf(other).equals(sweep))
        .toList();
  }

  /** Reads nothing if the series never ran the base commit. */
  private void read(Series series, List<Run> onTrial) {
    Instant until = untilOf(series);
    if (until == null || history.containsKey(series)) {
      return;
    }
    int limit =
        Math.max(
            LEAST_RUNS_OF_A_SERIES,
            Math.min(RUNS_OF_A_SERIES, RUNS_OF_A_SWEEP / candidates.size()));
    SortedSet<Run> runs = new TreeSet<>(Run.BY_TIME);
    runs.addAll(archive.latestOf(series, until, limit));
    runs.addAll(archive.pinnedRunsOf(series));
    // Runs that were published before they were gated must not be their own baseline.
    runs.removeIf(
        run ->
            SeriesKeys.isPullRequest(run)
                || run.time().isAfter(until)
                || Gate.isAmong(onTrial, run));
    history.put(series, List.copyOf(runs));
  }

  private @Nullable Instant untilOf(Series series) {
    return base == null
        ? Instant.MAX
        : archive.runsOfCommit(series, base).stream()
            .filter(run -> !SeriesKeys.isPullRequest(run))
            .map(Run::time)
            .max(Comparator.naturalOrder())
            .orElse(null);
  }

  List<ComparisonReport.Point> judge(Judge judge, Instant now) {
    List<Decision> decisions =
        history.keySet().stream()
            .flatMap(series -> archive.decisionsOn(series).stream())
            .distinct()
            .sorted(Comparator.comparing(Decision::time))
            .toList();
    Judge.Trial present = judge.trial(id, new MemoryFleet(history, decisions), archive, now);
    List<Candidate> tried =
        candidates.stream().filter(c -> history.containsKey(c.series())).toList();
    Map<Series, String> remarks = new HashMap<>();
    tried.forEach(
        c -> remarkOn(c.series(), present).ifPresent(remark -> remarks.put(c.series(), remark)));
    Candidate.Trial trial =
        new Candidate.Trial(
            more -> {
              Map<Series, Assessment> found = present.of(Candidate.soundRuns(tried, more));
              remarks.forEach(
                  (series, remark) ->
                      found.computeIfPresent(series, (same, one) -> one.remarking(remark)));
              return found;
            });
    return candidates.stream()
        .map(
            candidate ->
                history.containsKey(candidate.series())
                    ? candidate.judged(trial, List.of())
                    : candidate.refused(
                        "the branch has no run of this workload with the commit "
                            + Text.quote(requireNonNull(base))))
        .toList();
  }

  private Optional<String> remarkOn(Series series, Judge.Trial present) {
    if (history.getOrDefault(series, List.of()).isEmpty()) {
      return Siblings.nearest(series, archive.relativesOf(series), 1).stream()
          .findFirst()
          .map(
              sibling ->
                  "The nearest series differs in " + Wording.list(sibling.differences()) + ".");
    }
    return present.episodes(series).stream()
        .filter(episode -> episode.state().active() && episode.latest().cause() == null)
        .findFirst()
        .map(
            episode ->
                "The branch is itself regressed, which is not held against this change: "
                    + Wording.describe(episode.latest().comparisons().get(0))
                    + ".");
  }

  /** The points that the branch still runs, and that no candidate measured with any tool. */
  List<MissingPoint> missing() {
    Set<String> measured =
        candidates.stream().map(c -> c.series().workloadId()).collect(Collectors.toSet());
    Map<Series, Instant> lastRan = new TreeMap<>(SeriesKeys.ORDER);
    for (Series series :
        Stream.concat(siblings.stream(), candidates.stream().map(Candidate::series)).toList()) {
      Instant until = untilOf(series);
      if (until != null) {
        archive.latestOf(series, until, 1).forEach(run -> lastRan.put(series, run.time()));
      }
    }
    Instant from =
        lastRan.isEmpty() ? Instant.MAX : Collections.max(lastRan.values()).minus(EXPECTED_WITHIN);
    return lastRan.entrySet().stream()
        .filter(ran -> ran.getValue().isAfter(from) && !isRetired(ran.getKey(), ran.getValue()))
        .map(Map.Entry::getKey)
        .filter(series -> measured.add(series.workloadId()))
        .map(MissingPoint::of)
        .toList();
  }

  private boolean isRetired(Series series, Instant lastRan) {
    return Decision.standing(archive.decisionsOn(series)).stream()
        .anyMatch(
            decision ->
                decision.action().equals(new Decision.Retire(series.id()))
                    && !decision.time().isBefore(lastRan));
  }
}
