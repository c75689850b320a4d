package dev.benchstream.analyze.judge;

import dev.benchstream.analyze.detect.Detector;
import dev.benchstream.analyze.detect.Gauge;
import dev.benchstream.analyze.detect.Level;
import dev.benchstream.analyze.detect.Shift;
import dev.benchstream.analyze.incident.Breach;
import dev.benchstream.analyze.policy.Rules;
import dev.benchstream.schemas.Comparison;
import dev.benchstream.schemas.Ruling;
import dev.benchstream.schemas.Run;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Holds a series against its learned level, or against the last good one while it is regressed. */
final class SpeedWatch implements Watch {
  private final Detector detector;
  private @Nullable Setback setback;
  private @Nullable Run latest;
  private List<Shift> latestShifts = List.of();
  private List<Level> heldAgainst = List.of();

  SpeedWatch(Rules rules) {
    detector = new Detector(rules);
  }

  @Override
  public List<Comparison> observe(Run run) {
    Detector.Reading reading = detector.add(run);
    latest = run;
    latestShifts = reading.change() == null ? reading.shifts() : List.of();
    Setback before = setback;
    follow(reading, run);
    List<Level> levels = new ArrayList<>();
    List<Comparison> comparisons = new ArrayList<>();
    for (Shift shift : reading.shifts()) {
      Level level = baselineOf(shift, reading, setback == null ? before : setback);
      levels.add(level);
      comparisons.add(
          level.compare(level.gauge().cost(run), ruling(shift, level, run, before != null)));
    }
    heldAgainst = levels;
    return comparisons;
  }

  private void follow(Detector.Reading reading, Run run) {
    Detector.Change change = reading.change();
    boolean lost = change != null && change.shift().isLoss();
    if (change != null && lost) {
      if (setback == null) {
        setback = new Setback(change);
      } else {
        setback.deepen(change);
      }
    }
    if (setback != null) {
      setback.update(detector.levelsFor(run));
      Run recovery = lost ? null : setback.recovery(detector, reading, run);
      if (recovery != null) {
        detector.resume(setback.goodLevels(), recovery);
        setback = null;
      }
    }
  }

  private static Level baselineOf(
      Shift shift, Detector.Reading reading, @Nullable Setback setback) {
    Gauge gauge = shift.from().gauge();
    Level good = setback == null ? null : setback.goodLevel(gauge);
    if (good != null) {
      return good;
    }
    return reading.change() == null
        ? shift.from()
        : reading.change().before().getOrDefault(gauge, shift.from());
  }

  private Ruling ruling(Shift shift, Level level, Run run, boolean wasRegressed) {
    if (setback != null && setback.afflicts(level.gauge(), run)) {
      return Ruling.REGRESSION;
    }
    boolean worse = level.gauge().cost(run) > level.cost();
    return switch (shift.ruling()) {
      case REGRESSION, SUSPECT -> worse ? shift.ruling() : Ruling.PASS;
      // Climbing out of a regression is no gain over the baseline.
      case IMPROVED -> wasRegressed || worse ? Ruling.PASS : Ruling.IMPROVED;
      default -> Ruling.PASS;
    };
  }

  /** The runs that the last observed or tried run was held against. */
  List<Run> baseline() {
    List<Run> first = heldAgainst.isEmpty() ? List.of() : heldAgainst.get(0).runs();
    if (heldAgainst.stream().allMatch(level -> level.hasSameRunsAs(heldAgainst.get(0)))) {
      return first;
    }
    return heldAgainst.stream()
        .flatMap(level -> level.runs().stream())
        .collect(Collectors.toMap(Run::id, run -> run, (once, again) -> once))
        .values()
        .stream()
        .sorted(Run.BY_TIME)
        .toList();
  }

  @Override
  public List<Comparison> trial(List<Run> repeats) {
    heldAgainst = detector.levelsFor(repeats.get(repeats.size() - 1));
    return heldAgainst.stream()
        .map(level -> level.weigh(level.gauge().costs(repeats)))
        .map(
            shift ->
                shift
                    .from()
                    .compare(
                        shift.from().cost() + shift.loss(),
                        mayBeInherited(shift) ? Ruling.SUSPECT : shift.trialRuling()))
        .toList();
  }

  // The branch's own last runs show much the same loss, and it is too early to confirm it there.
  private boolean mayBeInherited(Shift shift) {
    return shift.ruling() == Ruling.REGRESSION
        && latestShifts.stream()
            .anyMatch(
                own ->
                    own.from().gauge().equals(shift.from().gauge())
                        && own.ruling() == Ruling.SUSPECT
                        && Math.abs(own.loss() - shift.loss()) < shift.loss() / 3);
  }

  /** The present levels of the figures that the latest run had. */
  List<Level> levels() {
    return latest == null ? List.of() : detector.levelsFor(latest);
  }

  /** The level that the series is held to: the last good one while it is regressed. */
  Level bar(Level present) {
    return setback == null
        ? present
        : Objects.requireNonNullElse(setback.goodLevel(present.gauge()), present);
  }

  /** The figure's noise as of the last observed or tried run. */
  double noise(Gauge gauge) {
    return heldAgainst.stream()
        .filter(level -> level.gauge().equals(gauge))
        .mapToDouble(Level::noise)
        .findFirst()
        .orElse(gauge.priorNoise());
  }

  @Override
  public @Nullable Breach breach() {
    return setback == null ? null : setback.breach();
  }

  @Override
  public void accept() {
    setback = null;
  }
}
