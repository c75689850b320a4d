package dev.benchstream.analyze.judge;

import static java.util.Objects.requireNonNull;

import dev.benchstream.analyze.incident.Episode;
import dev.benchstream.analyze.internal.sweep.MemoryFleet;
import dev.benchstream.analyze.internal.sweep.Sweeps;
import dev.benchstream.analyze.policy.Policy;
import dev.benchstream.schemas.Comparison;
import dev.benchstream.schemas.Decision;
import dev.benchstream.schemas.Run;
import dev.benchstream.schemas.Series;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** One series, judged as a sweep of its own, each build from the earlier ones only. */
public final class Timeline {
  private final Series series;
  private final SweepTimeline sweep;
  private final Surroundings around;
  private final List<Entry> entries = new ArrayList<>();

  /**
   * A run with its judgement.
   *
   * @param counted it may move the level: it is not excluded, of a pull request or of an older
   *     commit
   * @param loss the open episode's comparisons after this run; empty when there is none
   */
  public record Entry(Run run, Assessment assessment, boolean counted, List<Comparison> loss) {}

  /** Takes runs in any order, and the whole log of decisions. */
  public Timeline(Series series, List<Run> runs, List<Decision> log, Policy policy) {
    this.series = series;
    MemoryFleet fleet = new MemoryFleet(Map.of(series, runs), log);
    around = new Surroundings(policy, fleet, judged -> entries.add(judged.entry()));
    sweep = SweepTimeline.of(Sweeps.idOf(series), fleet, around);
    entries.sort(Comparator.comparing(Entry::run, Run.BY_TIME));
  }

  /** In benchmark order. */
  public List<Entry> entries() {
    return Collections.unmodifiableList(entries);
  }

  /** Oldest first; only the last can be open. */
  public List<Episode> episodes() {
    return judged().episodes();
  }

  /** Judges valid repeats of a proposed change, in benchmark order, against the present level. */
  public Assessment trial(List<Run> repeats, Instant now) {
    return requireNonNull(sweep.trial(Map.of(series, repeats), around, now).get(series));
  }

  SeriesTimeline judged() {
    return sweep.of(series, around);
  }

  Decisions decisions() {
    return around.decisions(series);
  }
}
