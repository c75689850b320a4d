package dev.benchstream.analyze.judge;

import static java.util.Objects.requireNonNull;

import dev.benchstream.analyze.detect.Detector;
import dev.benchstream.analyze.detect.Gauge;
import dev.benchstream.analyze.detect.Gauges;
import dev.benchstream.analyze.detect.Level;
import dev.benchstream.analyze.detect.Shift;
import dev.benchstream.analyze.incident.Breach;
import dev.benchstream.schemas.Comparison;
import dev.benchstream.schemas.Ruling;
import dev.benchstream.schemas.Run;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Holds one series' runs of like lengths against their learned level, or against the last good one
 * while they are regressed. A build is first weighed, and concluded once its sweep has had its say.
 */
final class SpeedWatch implements Serializable {
  private static final long serialVersionUID = 1;

  private final Gauges gauges;
  private final Detector detector;

  /** The oldest first; each began while the one before it was open. */
  private final List<Setback> setbacks = new ArrayList<>();

  private final List<Run> recent = new ArrayList<>();
  private final List<Long> buildNumbers = new ArrayList<>();
  private final Map<Gauge, Double> suspectedLosses = new HashMap<>();
  private @Nullable Run latest;
  private int builds;

  /** A build that has been weighed: the best case for a move in each judged figure. */
  record Weighed(SpeedWatch watch, Observation observation, List<Shift> shifts) {}

  /**
   * What speed makes of a build or a trial.
   *
   * @param pooled what others had to do with the ruling, if anything
   * @param recovery if a loss has just ended, the first run at the former level
   */
  record Outcome(
      List<Comparison> comparisons,
      List<Level> heldAgainst,
      @Nullable Pooled pooled,
      @Nullable Run recovery) {

    /** The runs of those levels, one for each build. */
    List<Run> baseline() {
      if (heldAgainst.stream().allMatch(level -> level.hasSameRunsAs(heldAgainst.get(0)))) {
        return heldAgainst.isEmpty() ? List.of() : heldAgainst.get(0).runs();
      }
      SortedSet<Run> runs = new TreeSet<>(Run.BY_TIME);
      heldAgainst.forEach(level -> runs.addAll(level.runs()));
      return List.copyOf(runs);
    }
  }

  SpeedWatch(Gauges gauges) {
    this.gauges = gauges;
    detector = new Detector(gauges);
  }

  /** {@code number} counts the sweep's builds. */
  Weighed weigh(Observation observation, long number, double handicap) {
    builds++;
    buildNumbers.add(number);
    buildNumbers.subList(0, Math.max(0, buildNumbers.size() - Proof.MOST_BUILDS)).clear();
    latest = observation.typical(gauges);
    recent.add(observation.name());
    recent.subList(0, Math.max(0, recent.size() - Gaps.RECENT_RUNS)).clear();
    return new Weighed(
        this, observation, detector.weigh(observation.name(), observation.repeats(), handicap));
  }

  Outcome conclude(Weighed weighed, @Nullable Pooled pooled) {
    boolean confirmedByOthers = pooled != null && pooled.ruling() != Ruling.SUSPECT;
    Detector.Change change =
        pooled != null && confirmedByOthers
            ? detector.confirmLast(pooled.gauge(), pooled.builds())
            : detector.confirmStrongest(weighed.shifts);
    Setback before = setbacks.isEmpty() ? null : setbacks.get(0);
    Run recovery = follow(change);
    Setback outermost = setbacks.isEmpty() ? before : setbacks.get(0);
    suspectedLosses.clear();
    List<Level> levels = new ArrayList<>();
    List<Comparison> comparisons = new ArrayList<>();
    for (Shift shift : weighed.shifts) {
      Gauge gauge = shift.from().gauge();
      Level level = baselineOf(shift.from(), change, outermost);
      double cost = weighed.observation.cost(gauge);
      Ruling found =
          pooled != null && pooled.gauge().equals(gauge) && !shift.isConfirmed()
              ? pooled.ruling()
              : shift.ruling();
      levels.add(level);
      comparisons.add(level.compare(cost, ruling(found, level, cost, before != null)));
      if (change == null && found == Ruling.SUSPECT) {
        suspectedLosses.put(gauge, shift.loss());
      }
    }
    return new Outcome(
        comparisons, levels, confirmedByOthers || change == null ? pooled : null, recovery);
  }

  /** Returns the first run at the former level, if a loss has ended. */
  private @Nullable Run follow(Detector.@Nullable Change change) {
    boolean lost = change != null && change.shift().isLoss();
    if (change != null && lost) {
      Setback last = setbacks.isEmpty() ? null : setbacks.get(setbacks.size() - 1);
      if (last == null || last.isExceededBy(change)) {
        setbacks.add(new Setback(change));
      } else {
        last.widen(change);
      }
    }
    setbacks.forEach(setback -> setback.update(levels()));
    for (int i = 0; i < setbacks.size() && !lost; i++) {
      Run recovery = setbacks.get(i).recovery(detector, change, requireNonNull(latest));
      if (recovery != null) {
        detector.resume(setbacks.get(i).goodLevels(), recovery);
        setbacks.subList(i, setbacks.size()).clear();
        setbacks.forEach(setback -> setback.update(levels()));
        return recovery;
      }
    }
    return null;
  }

  private static Level baselineOf(
      Level usual, Detector.@Nullable Change change, @Nullable Setback setback) {
    Level good = setback == null ? null : setback.goodLevel(usual.gauge());
    if (good != null) {
      return good;
    }
    return change == null ? usual : change.before().getOrDefault(usual.gauge(), usual);
  }

  private Ruling ruling(Ruling found, Level level, double cost, boolean wasRegressed) {
    if (setbacks.stream().anyMatch(setback -> setback.afflicts(level.gauge(), cost))) {
      return Ruling.REGRESSION;
    }
    boolean worse = cost > level.cost();
    return switch (found) {
      case REGRESSION, SUSPECT -> worse ? found : Ruling.PASS;
      // Climbing out of a regression is no gain over the baseline.
      case IMPROVED -> wasRegressed || worse ? Ruling.PASS : Ruling.IMPROVED;
      default -> Ruling.PASS;
    };
  }

  /** Judges a proposed change's observations against the present level, and learns nothing. */
  Outcome trial(List<Observation> observations, double handicap, @Nullable Pooled pooled) {
    List<Level> levels = detector.levelsFor(observations.get(observations.size() - 1).last());
    List<Comparison> comparisons = new ArrayList<>();
    for (Level level : levels) {
      Shift own = level.weigh(costs(level.gauge(), observations));
      Ruling ruling = own.trialRuling(handicap);
      if (pooled != null && pooled.gauge().equals(level.gauge()) && own.isLoss()) {
        ruling = Ruling.worst(List.of(ruling, pooled.ruling()));
      }
      // The branch's own last runs show much the same loss, and it is too early to confirm it
      // there.
      double inherited = suspectedLosses.getOrDefault(level.gauge(), Double.NaN);
      if (ruling == Ruling.REGRESSION && Math.abs(inherited - own.loss()) < own.loss() / 3) {
        ruling = Ruling.SUSPECT;
      }
      comparisons.add(level.compare(level.cost() + own.loss(), ruling));
    }
    return new Outcome(comparisons, levels, pooled, null);
  }

  static double[] costs(Gauge gauge, List<Observation> observations) {
    return observations.stream()
        .mapToDouble(observation -> observation.cost(gauge))
        .filter(cost -> !Double.isNaN(cost))
        .toArray();
  }

  /** Null when the runs' lengths are those of this watch; else a clause on how they differ. */
  @Nullable String otherWork(List<Run> runs) {
    return Gaps.ofLengths(recent, runs);
  }

  /** The present levels of the figures that the latest build had. */
  List<Level> levels() {
    return latest == null ? List.of() : detector.levelsFor(latest);
  }

  /** The preferred figures of the latest build, whether or not they have a level yet. */
  List<Gauge> figures() {
    return latest == null
        ? List.of()
        : gauges.of(latest).stream().map(group -> group.get(0)).toList();
  }

  /** The level that the series is held to: the last good one while it is regressed. */
  Level bar(Level present) {
    return baselineOf(present, null, setbacks.isEmpty() ? null : setbacks.get(0));
  }

  Detector detector() {
    return detector;
  }

  /** A typical run of the latest build. */
  @Nullable Run latest() {
    return latest;
  }

  int builds() {
    return builds;
  }

  /** The sweep's numbers for its last few builds. */
  List<Long> buildNumbers() {
    return Collections.unmodifiableList(buildNumbers);
  }

  List<Breach> breaches() {
    return setbacks.stream().map(Setback::breach).toList();
  }

  void accept() {
    setbacks.clear();
  }
}
