package dev.benchstream.analyze.watch;

import static dev.benchstream.analyze.detect.Tuning.BARS;

import dev.benchstream.analyze.detect.Detection;
import dev.benchstream.analyze.detect.Gauge;
import dev.benchstream.analyze.detect.Level;
import dev.benchstream.analyze.detect.Robust;
import dev.benchstream.analyze.detect.Tracks;
import dev.benchstream.analyze.loss.Breach;
import dev.benchstream.schemas.problem.Loss;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.verdict.Comparison;
import dev.benchstream.schemas.verdict.Ruling;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A confirmed loss of speed. The detector moves on to the new level, so that it can see a second
 * loss; this keeps the last good one, so that the first is not forgotten.
 */
final class OpenRegression implements Serializable {
  private static final long serialVersionUID = 1;

  private static final int RUNS_TO_FADE = 10;

  private final Run onset;
  private final Loss.@Nullable Cause cause;
  private final Map<Gauge, Level> good = new LinkedHashMap<>();

  /** By figure that confirmed a loss, the worst loss confirmed. */
  private final Map<Gauge, Double> confirmed = new LinkedHashMap<>();

  private List<Level> present = List.of();
  private boolean oneJob;

  OpenRegression(Detection found, Tracks.Move move) {
    onset = move.onset();
    oneJob = found.oneJob();
    String habit = found.habit();
    cause = habit == null ? null : new Loss.Cause(Loss.Kind.SLOW_MODE, null, habit);
    widen(move);
  }

  boolean isOfOneJob() {
    return oneJob;
  }

  /** A further build has been made. */
  void repeated() {
    oneJob = false;
  }

  /** Whether a further confirmed loss goes beyond the worst so far, which makes it news. */
  boolean isExceededBy(Tracks.Move move) {
    Gauge gauge = move.from().gauge();
    double lostBefore = move.from().cost() - good.getOrDefault(gauge, move.from()).cost();
    return lostBefore + move.loss() >= confirmed.getOrDefault(gauge, 0.0) + gauge.minEffect();
  }

  /** Takes a confirmed loss as part of this one. */
  void widen(Tracks.Move move) {
    move.before().forEach(good::putIfAbsent);
    Level from = move.from();
    double loss = from.cost() + move.loss() - before(from).cost();
    confirmed.merge(from.gauge(), loss, Math::max);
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
        : loss > Math.max(least, BARS.clear() * before(level).standardError(level.size()));
  }

  /** Whether one build's cost shares the loss in this figure. */
  boolean afflicts(Gauge gauge, double cost) {
    return present.stream()
        .filter(level -> level.gauge().equals(gauge) && isLost(level))
        .anyMatch(
            level -> {
              Level was = before(level);
              double unusual = Math.max(gauge.minEffect(), BARS.clear() * was.noise());
              return cost - was.cost() > Math.min(unusual, (level.cost() - was.cost()) / 2);
            });
  }

  /** The run from which on the last good level is back, or null while it is not. */
  @Nullable Run recovery(Tracks tracks, Tracks.@Nullable Move gain, Run latest) {
    Run afterOneOff = afterOneOff();
    if (afterOneOff != null) {
      return afterOneOff;
    }
    for (Level level : present) {
      if (Double.isNaN(level.gauge().cost(latest))
          || !(confirmed.containsKey(level.gauge()) || isLost(level))) {
        continue;
      }

      List<Run> starts = new ArrayList<>();
      Optional.ofNullable(gain).map(Tracks.Move::onset).ifPresent(starts::add);
      // A few fast builds in a row are no sign that a slow mode has let go.
      if (cause == null) {
        Optional.ofNullable(tracks.returnTo(before(level))).ifPresent(starts::add);
      }
      // A loss can also vanish as a whole, when its builds turn out to have run on a slow node.
      if (level.size() >= RUNS_TO_FADE
          || level.cost() - before(level).cost() < confirmed.getOrDefault(level.gauge(), 0.0) / 4) {
        starts.add(level.runs().get(0));
      }
      Optional<Run> start = starts.stream().filter(first -> isAllBack(first, latest)).findFirst();
      if (start.isPresent()) {
        return start.get();
      }
    }
    return null;
  }

  // What one build opened, the next can close: its return is no more of a surprise.
  private @Nullable Run afterOneOff() {
    List<Level> lost = present.stream().filter(l -> confirmed.containsKey(l.gauge())).toList();
    for (Level level : lost) {
      if (level.size() != 2 || !level.runs().get(0).id().equals(onset.id())) {
        return null;
      }
      Level was = before(level);
      double usual = Math.max(2 * level.gauge().minEffect(), BARS.clear() * was.noise());
      if (level.costs()[1] - was.cost() > Math.min(usual, (level.costs()[0] - was.cost()) / 2)) {
        return null;
      }
    }
    return lost.isEmpty() ? null : lost.get(0).runs().get(1);
  }

  // A figure that has not been reported since is left out, or its loss could never end.
  private boolean isAllBack(Run first, Run latest) {
    return present.stream()
        .filter(level -> isLost(level) && !Double.isNaN(level.gauge().cost(latest)))
        .allMatch(level -> isBack(level, first));
  }

  private boolean isBack(Level level, Run first) {
    Gauge gauge = level.gauge();
    int earlier =
        (int) level.runs().stream().filter(run -> Run.BY_TIME.compare(run, first) < 0).count();
    double[] costs = Arrays.copyOfRange(level.costs(), earlier, level.size());
    Level was = before(level);
    double tolerance = Math.max(gauge.minEffect(), was.standardError(costs.length));
    return Robust.median(costs) - was.cost()
        < Math.min(tolerance, confirmed.getOrDefault(gauge, Double.MAX_VALUE) / 2);
  }

  /** For a series' regressions, of which each began while the one before it was open. */
  static List<Breach> breaches(List<OpenRegression> regressions) {
    return IntStream.range(0, regressions.size())
        .mapToObj(
            i -> {
              OpenRegression one = regressions.get(i);
              return new Breach(
                  one.onset,
                  one.compare(one.present),
                  one.compare(reached(regressions, i)),
                  one.cause,
                  one.oneJob);
            })
        .toList();
  }

  /** Removes those that are accepted, and lowers the bar of the earlier ones by what they lost. */
  static void accept(List<OpenRegression> regressions, Predicate<Breach> accepted) {
    for (int i = regressions.size() - 1; i >= 0; i--) {
      OpenRegression one = regressions.get(i);
      if (accepted.test(breaches(regressions).get(i))) {
        for (Level level : reached(regressions, i).stream().filter(one::isLost).toList()) {
          double loss = level.cost() - one.before(level).cost();
          regressions
              .subList(0, i)
              .forEach(
                  earlier ->
                      earlier.good.computeIfPresent(
                          level.gauge(), (same, was) -> was.shifted(loss)));
        }
        regressions.remove(i);
      }
    }
  }

  /** The levels that the nth had brought when the next began; for the last, the present ones. */
  private static List<Level> reached(List<OpenRegression> regressions, int nth) {
    Map<Gauge, Level> next =
        nth + 1 < regressions.size() ? regressions.get(nth + 1).good : Map.of();
    return regressions.get(nth).present.stream()
        .map(
            now -> {
              Level then = next.getOrDefault(now.gauge(), now);
              return then.cost() < now.cost() ? then : now;
            })
        .toList();
  }

  private List<Comparison> compare(List<Level> levels) {
    return levels.stream()
        .map(
            level ->
                before(level)
                    .compare(level.cost(), isLost(level) ? Ruling.REGRESSION : Ruling.PASS))
        .toList();
  }
}
