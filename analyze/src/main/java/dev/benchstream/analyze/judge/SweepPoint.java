package dev.benchstream.analyze.judge;

import dev.benchstream.analyze.detect.Gauge;
import dev.benchstream.analyze.detect.Level;
import dev.benchstream.analyze.detect.Shift;
import dev.benchstream.analyze.internal.sweep.RunLabels;
import dev.benchstream.schemas.Run;
import dev.benchstream.schemas.Series;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One point of a build or a trial, as its sweep sees it.
 *
 * @param node where its latest run was made
 * @param levels those of the figures that it is judged on
 * @param shifts its own case for a move; empty in a trial
 * @param proposed a trial's observations; empty in a build
 */
record SweepPoint(
    Series series,
    SpeedWatch speed,
    @Nullable String node,
    List<Level> levels,
    List<Shift> shifts,
    List<Observation> proposed) {

  static SweepPoint of(Series series, SpeedWatch.Weighed weighed) {
    return new SweepPoint(
        series,
        weighed.watch(),
        RunLabels.node(weighed.observation().name()),
        weighed.shifts().stream().map(Shift::from).toList(),
        weighed.shifts(),
        List.of());
  }

  static SweepPoint onTrial(Series series, SpeedWatch speed, List<Observation> proposed) {
    Run last = proposed.get(proposed.size() - 1).last();
    return new SweepPoint(
        series, speed, RunLabels.node(last), speed.detector().levelsFor(last), List.of(), proposed);
  }

  /** Null unless it is judged on this figure. */
  @Nullable Level level(Gauge gauge) {
    return levels.stream().filter(level -> level.gauge().equals(gauge)).findFirst().orElse(null);
  }

  /** The number, in its sweep, of the first of its last builds. */
  double numberOfLast(int builds) {
    List<Long> numbers = speed.buildNumbers();
    return numbers.isEmpty() ? 0 : numbers.get(Math.max(0, numbers.size() - builds));
  }

  /** How many of its builds are from the sweep's numbered one on; in a trial, how many it has. */
  int buildsSince(double number, int most) {
    long builds =
        proposed.isEmpty()
            ? speed.buildNumbers().stream().filter(own -> own >= number).count()
            : proposed.size();
    return (int) Math.min(most, builds);
  }

  /** How far each of its last builds is from those before; empty if it has too few. */
  double[] deviations(Gauge gauge, int builds) {
    if (proposed.isEmpty()) {
      return speed.detector().recentDeviations(gauge, builds);
    }
    double[] costs = SpeedWatch.costs(gauge, proposed);
    if (level(gauge) == null || costs.length < builds) {
      return new double[0];
    }
    double baseline = speed.detector().recentCost(gauge);
    return Arrays.stream(costs, costs.length - builds, costs.length)
        .map(cost -> cost - baseline)
        .toArray();
  }
}
