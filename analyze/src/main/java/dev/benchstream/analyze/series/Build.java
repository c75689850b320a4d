package dev.benchstream.analyze.series;

import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.metric.Stat;
import dev.benchstream.schemas.run.Commits;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.verdict.Series;
import java.io.Serializable;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** One job's pass over a sweep. A series' runs in it are repeats, and share their node. */
public final class Build implements Serializable {
  private static final long serialVersionUID = 1;

  /** How far apart two builds of one commit may be, and still be of one night. */
  public static final Duration SAME_NIGHT = Duration.ofHours(12);

  private static final Duration LONGEST = Duration.ofDays(1);

  /** Short of a day, so that a label that never changes does not join two nights. */
  private static final Duration LONGEST_LABELLED_GAP = Duration.ofHours(12);

  private static final Duration LONGEST_GAP = Duration.ofHours(3);
  private static final Duration USUAL_GAP = Duration.ofMinutes(45);

  private final Map<Series, List<Run>> runs = new LinkedHashMap<>();
  private final Run first;
  private final Duration pause;
  private Instant latest;
  private Instant end;

  /** {@code pause} is how long the sweep was idle before this run. */
  Build(SeriesRun first, Duration pause) {
    this.first = first.run();
    this.pause = pause;
    latest = this.first.time();
    end = latest;
    add(first);
  }

  void add(SeriesRun next) {
    Run run = next.run();
    runs.computeIfAbsent(next.series(), series -> new ArrayList<>()).add(run);
    latest = run.time();
    Double seconds = run.value(Metric.BENCHMARK_DURATION, Stat.AVG);
    Instant ended =
        latest.plusSeconds(
            seconds == null ? 0 : Math.min(seconds.longValue(), LONGEST.toSeconds()));
    end = ended.isAfter(end) ? ended : end;
  }

  boolean admits(SeriesRun next) {
    Run run = next.run();
    List<Run> repeats = runs.get(next.series());
    return Objects.equals(RunLabels.build(first), RunLabels.build(run))
        && Commits.same(RunLabels.commit(first), RunLabels.commit(run))
        && (repeats == null || Objects.equals(RunLabels.node(repeats.get(0)), RunLabels.node(run)))
        && isOpenAt(run.time(), repeats != null);
  }

  boolean isOpenAt(Instant time, boolean forRepeat) {
    Duration gap = Collections.max(List.of(Duration.ZERO, Duration.between(end, time)));
    return Duration.between(first.time(), time).compareTo(LONGEST) < 0
        && gap.compareTo(longestGap(forRepeat)) < 0;
  }

  // Without a build label, "closely" is measured against the pause before the build.
  private Duration longestGap(boolean forRepeat) {
    if (RunLabels.build(first) != null) {
      return LONGEST_LABELLED_GAP;
    }
    if (forRepeat && RunLabels.commit(first) == null) {
      return Collections.min(List.of(USUAL_GAP, pause.dividedBy(30)));
    }
    return Collections.min(
        List.of(LONGEST_GAP, Collections.max(List.of(USUAL_GAP, pause.dividedBy(6)))));
  }

  /** Each series' repeats, in benchmark order. */
  public Map<Series, List<Run>> runs() {
    return Collections.unmodifiableMap(runs);
  }

  public Run first() {
    return first;
  }

  /** When its last run began. */
  public Instant latest() {
    return latest;
  }
}
