package dev.benchstream.analyze.judge;

import dev.benchstream.analyze.detect.Detector;
import dev.benchstream.analyze.detect.Gauge;
import dev.benchstream.analyze.detect.Level;
import dev.benchstream.analyze.detect.Robust;
import dev.benchstream.analyze.incident.Breach;
import dev.benchstream.schemas.Ruling;
import dev.benchstream.schemas.Run;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A confirmed loss of speed. The detector moves on to the new level, so that it can see a second
 * loss; this keeps the last good one, so that the first is not forgotten.
 */
final class Setback {
  private static final double STANDARD_ERRORS = 2.5;
  private static final int RUNS_TO_FADE = 10;

  private final Run onset;
  private final Map<Gauge, Level> good = new LinkedHashMap<>();

  /** By figure that confirmed a loss, the worst loss confirmed. */
  private final Map<Gauge, Double> confirmed = new LinkedHashMap<>();

  private Run latestLoss;
  private List<Level> present = List.of();

  Setback(Detector.Change change) {
    onset = change.onset();
    latestLoss = onset;
    deepen(change);
  }

  /** Takes a further confirmed loss, which is news only if it goes beyond the worst so far. */
  void deepen(Detector.Change change) {
    change.before().forEach(good::putIfAbsent);
    Level from = change.shift().from();
    Gauge gauge = from.gauge();
    double loss = from.cost() + change.shift().loss() - good.getOrDefault(gauge, from).cost();
    if (loss >= confirmed.getOrDefault(gauge, 0.0) + gauge.minEffect()) {
      latestLoss = change.onset();
      confirmed.put(gauge, loss);
    }
  }

  /** Takes the levels after a run. A figure that the run lacks keeps the level that it had. */
  void update(List<Level> levels) {
    Map<Gauge, Level> merged = new LinkedHashMap<>();
    Stream.concat(present.stream(), levels.stream())
        .filter(level -> good.containsKey(level.gauge()))
        .forEach(level -> merged.put(level.gauge(), level));
    present = List.copyOf(merged.values());
  }

  Collection<Level> goodLevels() {
    return good.values();
  }

  @Nullable Level goodLevel(Gauge gauge) {
    return good.get(gauge);
  }

  private Level before(Level level) {
    return Objects.requireNonNull(good.get(level.gauge()));
  }

  private boolean isLost(Level level) {
    double loss = level.cost() - before(level).cost();
    double least = level.gauge().minEffect();
    return confirmed.containsKey(level.gauge())
        ? loss > least / 2
        : loss > Math.max(least, STANDARD_ERRORS * before(level).standardError(level.size()));
  }

  /** Whether one run shares the loss in this figure. */
  boolean afflicts(Gauge gauge, Run run) {
    return present.stream()
        .filter(level -> level.gauge().equals(gauge) && isLost(level))
        .anyMatch(
            level -> {
              Level was = before(level);
              double unusual = Math.max(gauge.minEffect(), STANDARD_ERRORS * was.noise());
              return gauge.cost(run) - was.cost()
                  > Math.min(unusual, (level.cost() - was.cost()) / 2);
            });
  }

  /** The run from which on the last good level is back, or null while it is not. */
  @Nullable Run recovery(Detector detector, Detector.Reading reading, Run latest) {
    for (Level level : present) {
      if (Double.isNaN(level.gauge().cost(latest))
          || !(confirmed.containsKey(level.gauge()) || isLost(level))) {
        continue;
      }
      boolean gained = reading.change() != null && !reading.change().shift().isLoss();
      List<Run> starts = new ArrayList<>();
      Optional.ofNullable(gained ? reading.change() : null)
          .map(Detector.Change::onset)
          .ifPresent(starts::add);
      Optional.ofNullable(detector.returnTo(before(level))).ifPresent(starts::add);
      if (level.size() >= RUNS_TO_FADE) {
        starts.add(level.runs().get(0));
      }
      Optional<Run> start = starts.stream().filter(first -> isAllBack(first, latest)).findFirst();
      if (start.isPresent()) {
        return start.get();
      }
    }
    return null;
  }

  // A figure that has not been reported since is left out, or its loss could never end.
  private boolean isAllBack(Run first, Run latest) {
    return present.stream()
        .filter(level -> isLost(level) && !Double.isNaN(level.gauge().cost(latest)))
        .allMatch(level -> isBack(level, first));
  }

  private boolean isBack(Level level, Run first) {
    Gauge gauge = level.gauge();
    double[] costs =
        gauge.costs(
            level.runs().stream().filter(run -> Run.BY_TIME.compare(run, first) >= 0).toList());
    Level was = before(level);
    double tolerance = Math.max(gauge.minEffect(), was.standardError(costs.length));
    return Robust.median(costs) - was.cost()
        < Math.min(tolerance, confirmed.getOrDefault(gauge, Double.MAX_VALUE) / 2);
  }

  Breach breach() {
    return new Breach(
        onset,
        latestLoss,
        present.stream()
            .map(
                level ->
                    before(level)
                        .compare(level.cost(), isLost(level) ? Ruling.REGRESSION : Ruling.PASS))
            .toList());
  }
}
