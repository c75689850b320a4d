package dev.benchstream.analyze.detect;

import dev.benchstream.schemas.Run;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One figure's course: the runs of its present level, and how earlier runs strayed from theirs. */
final class Track {
  static final int BASELINE_RUNS = 60;
  static final int WARM_UP_RUNS = 5;
  private static final int LEAST_LEVEL_RUNS = 3;
  private static final int[] TRIAL_LENGTHS = {1, 2, 3, 4, 5, 6, 8, 10, 13, 16, 20, 25, 30};
  private static final int KEPT_RUNS = BASELINE_RUNS + 30;

  private final Gauge gauge;
  private final List<Level.Point> present = new ArrayList<>();
  private final List<Double> earlier = new ArrayList<>();

  Track(Gauge gauge) {
    this.gauge = gauge;
  }

  /** Whether there is enough to hold a further run against. */
  boolean isReady() {
    return !present.isEmpty() && present.size() + earlier.size() >= WARM_UP_RUNS;
  }

  void add(Run run) {
    present.add(new Level.Point(run, gauge.cost(run)));
    if (present.size() > KEPT_RUNS) {
      present.remove(0);
    }
  }

  /** The present level. The track must be ready. */
  Level level() {
    return levelOfFirst(present.size());
  }

  private Level levelOfFirst(int runs) {
    return new Level(gauge, Robust.last(BASELINE_RUNS, present.subList(0, runs)), earlier);
  }

  /** The present level without {@code onset} and the runs after it; null if that leaves none. */
  @Nullable Level levelBefore(Run onset) {
    int runs = countBefore(onset);
    return runs == 0 ? null : levelOfFirst(runs);
  }

  private int countBefore(Run onset) {
    int runs = present.size();
    while (runs > 0 && Run.BY_TIME.compare(present.get(runs - 1).run(), onset) >= 0) {
      runs--;
    }
    return runs;
  }

  double[] costsFrom(Run onset) {
    return Level.costs(present.subList(countBefore(onset), present.size()));
  }

  /**
   * The best case for a move within the last runs, which are never in their own baseline.
   *
   * @param usual the level just before the latest run
   */
  Shift strongestShift(Level usual) {
    double[] costs = Level.costs(present);
    Shift best = usual.weigh(costs[costs.length - 1]);
    for (int runs : TRIAL_LENGTHS) {
      int before = costs.length - runs;
      if (runs > 1
          && before >= LEAST_LEVEL_RUNS
          && before + earlier.size() >= WARM_UP_RUNS
          && isWorthWeighing(usual, costs, runs)) {
        Shift shift = levelOfFirst(before).weigh(Arrays.copyOfRange(costs, before, costs.length));
        if (shift.loss() * (costs[costs.length - 1] - shift.from().cost()) > 0
            && Shift.BY_WEIGHT.compare(shift, best) > 0) {
          best = shift;
        }
      }
    }
    return best;
  }

  // Weighing is the main cost of judging, and most stretches of most series are plainly flat.
  private boolean isWorthWeighing(Level usual, double[] costs, int runs) {
    if (3 * runs > usual.size()) {
      return true;
    }
    double sum = 0;
    for (int i = costs.length - runs; i < costs.length; i++) {
      sum += Math.max(-3, Math.min(3, (costs[i] - usual.cost()) / usual.noise()));
    }
    return Math.abs(sum) > 2 * Math.sqrt(runs);
  }

  /** The run from which on the shift explains the track best. */
  Run onsetOf(Shift shift) {
    int onset = present.size() - 1;
    int earliest = Math.max(LEAST_LEVEL_RUNS, present.size() - 2 * shift.runs());
    double sum = 0;
    double best = Double.NEGATIVE_INFINITY;
    for (int i = present.size() - 1; i >= earliest; i--) {
      sum += Evidence.ofRun(shift.from(), present.get(i).cost(), shift.loss());
      if (sum > best && i < present.size() - 1) {
        best = sum;
        onset = i;
      }
    }
    return present.get(onset).run();
  }

  /** Starts a new level at {@code onset}. */
  void restartAt(Run onset) {
    List<Level.Point> former = present.subList(0, countBefore(onset));
    double level = Robust.median(Level.costs(Robust.last(BASELINE_RUNS, former)));
    former.forEach(point -> earlier.add(point.cost() - level));
    former.clear();
    earlier.subList(0, Math.max(0, earlier.size() - BASELINE_RUNS)).clear();
  }

  /** Continues a former level with the runs from {@code onset} on, and forgets those between. */
  void resume(Level former, Run onset) {
    present.subList(0, countBefore(onset)).clear();
    present.addAll(0, former.members());
    earlier.clear();
    earlier.addAll(former.carried());
  }
}
