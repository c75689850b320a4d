package dev.benchstream.analyze.watch;

import dev.benchstream.analyze.detect.Gauge;
import dev.benchstream.analyze.detect.Gauges;
import dev.benchstream.analyze.detect.Level;
import dev.benchstream.analyze.detect.Robust;
import dev.benchstream.analyze.loss.Breach;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.verdict.Comparison;
import dev.benchstream.schemas.verdict.Ruling;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Holds a series against chosen runs, which catches drift too slow for a learned baseline. */
final class PinWatch implements Serializable {
  private static final long serialVersionUID = 1;

  private static final int SHORT_WINDOW = 3;
  private static final int LONG_WINDOW = 10;
  private static final int KEPT = 30;
  private static final double STANDARD_ERRORS = 3;

  private final List<Run> pinned;
  private final double tolerancePercent;
  private final Gauges gauges;

  private final List<Run> recent = new ArrayList<>();
  private @Nullable Breach breach;
  private boolean givenUp;

  /** {@code pinned} is in benchmark order and not empty. */
  PinWatch(List<Run> pinned, double tolerancePercent, Gauges gauges) {
    this.pinned = pinned;
    this.tolerancePercent = tolerancePercent;
    this.gauges = gauges;
  }

  /** One figure of the pinned runs. */
  private record Anchor(Gauge gauge, double cost, int runs, double tolerance, double noise) {
    double loss(List<Run> others) {
      return Robust.median(gauge.costs(others)) - cost;
    }

    boolean isClearlyExceededBy(List<Run> others) {
      double error = noise * Math.sqrt(1.0 / runs + 1.0 / others.size());
      return loss(others) > Math.max(tolerance, STANDARD_ERRORS * error);
    }

    Comparison compare(List<Run> others, Ruling ruling) {
      return gauge.compare(cost + loss(others), cost, noise, gauge.value(cost + tolerance), ruling);
    }
  }

  List<Run> pinned() {
    return pinned;
  }

  boolean isInForce() {
    return !givenUp;
  }

  private List<Anchor> anchorsFor(Run run, List<Level> learned) {
    if (givenUp
        || Run.BY_TIME.compare(run, pinned.get(pinned.size() - 1)) <= 0
        || CannotTell.ofLengths(pinned, List.of(run)) != null) {
      return List.of();
    }
    return gauges.sharedBy(run, pinned).stream().map(gauge -> anchor(gauge, learned)).toList();
  }

  private Anchor anchor(Gauge gauge, List<Level> learned) {
    double noise =
        learned.stream()
            .filter(level -> level.gauge().equals(gauge))
            .mapToDouble(Level::measuredNoise)
            .findFirst()
            .orElse(gauge.priorNoise());
    double[] costs = gauge.costs(pinned);
    double tolerance = Math.max(gauge.minEffect(), Gauge.lossOf(gauge.figure(), tolerancePercent));
    return new Anchor(gauge, Robust.median(costs), costs.length, tolerance, noise);
  }

  /** Takes one run of each build; {@code learned} gives the series' noise. */
  List<Comparison> observe(Run run, List<Level> learned) {
    List<Anchor> anchors = anchorsFor(run, learned);
    if (anchors.isEmpty()) {
      return List.of();
    }
    recent.add(run);
    recent.subList(0, Math.max(0, recent.size() - KEPT)).clear();
    List<Anchor> failing =
        anchors.stream().filter(anchor -> isBroken(anchor) || staysBroken(anchor)).toList();
    if (!failing.isEmpty()) {
      Run onset = breach == null ? onset(failing.get(0)) : breach.onset();
      breach =
          new Breach(
              onset,
              failing.stream()
                  .map(a -> a.compare(Robust.last(SHORT_WINDOW, recent), Ruling.REGRESSION))
                  .toList(),
              null);
    } else if (breach != null) {
      breach = null;
      recent.clear();
    }
    return anchors.stream()
        .map(anchor -> anchor.compare(List.of(run), ruling(anchor, run, failing.contains(anchor))))
        .toList();
  }

  private static Ruling ruling(Anchor anchor, Run run, boolean broken) {
    if (broken && anchor.loss(List.of(run)) > anchor.tolerance()) {
      return Ruling.REGRESSION;
    }
    return anchor.isClearlyExceededBy(List.of(run)) ? Ruling.SUSPECT : Ruling.PASS;
  }

  private boolean isBroken(Anchor anchor) {
    return runsPastTolerance(anchor) >= SHORT_WINDOW
        && (anchor.isClearlyExceededBy(Robust.last(SHORT_WINDOW, recent))
            || anchor.isClearlyExceededBy(Robust.last(LONG_WINDOW, recent)));
  }

  // Ending takes more than dipping under the tolerance, or a level right at it would flap.
  private boolean staysBroken(Anchor anchor) {
    return breach != null
        && breach.comparisons().stream().anyMatch(c -> c.metric().equals(anchor.gauge().figure()))
        && anchor.loss(Robust.last(SHORT_WINDOW, recent)) > anchor.tolerance() / 2
        && (runsPastTolerance(anchor) > 0
            || anchor.loss(Robust.last(LONG_WINDOW, recent)) > anchor.tolerance());
  }

  private int runsPastTolerance(Anchor anchor) {
    int runs = 0;
    while (runs < recent.size()
        && anchor.gauge().cost(recent.get(recent.size() - 1 - runs))
            > anchor.cost() + anchor.tolerance()) {
      runs++;
    }
    return runs;
  }

  private Run onset(Anchor anchor) {
    return recent.get(recent.size() - runsPastTolerance(anchor));
  }

  /** A pin that the branch already breaks is not held against a change. */
  List<Comparison> trial(List<Run> repeats, List<Level> learned) {
    Ruling past = repeats.size() < SHORT_WINDOW ? Ruling.SUSPECT : Ruling.REGRESSION;
    return breach != null
        ? List.of()
        : anchorsFor(repeats.get(repeats.size() - 1), learned).stream()
            .map(
                anchor ->
                    anchor.compare(
                        repeats, anchor.isClearlyExceededBy(repeats) ? past : Ruling.PASS))
            .toList();
  }

  @Nullable Breach breach() {
    return breach;
  }

  /** Accepting a level that breaks the pin gives the pin up. */
  void accept(Predicate<Breach> accepted) {
    if (breach != null && accepted.test(breach)) {
      givenUp = true;
      breach = null;
    }
  }
}
