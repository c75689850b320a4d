package dev.benchstream.analyze.detect;

import dev.benchstream.schemas.Run;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One figure's course: the runs of its present level, and how earlier runs strayed from theirs. */
final class Track implements Serializable {
  private static final long serialVersionUID = 1;

  static final int BASELINE_RUNS = 60;
  static final int WARM_UP_RUNS = 5;
  static final int LONGEST_TRIAL = 30;
  private static final int LEAST_LEVEL_RUNS = 3;
  private static final int[] TRIAL_LENGTHS = {
    1, 2, 3, 4, 5, 6, 8, 10, 13, 16, 20, 25, LONGEST_TRIAL
  };
  private static final int KEPT_RUNS = BASELINE_RUNS + LONGEST_TRIAL;
  private static final double WORTH_WEIGHING = 1.8;

  /** A sweep's level moves often and by little, so its points are held to their last builds. */
  private static final int RECENT_RUNS = 6;

  /** More would outweigh the series' own noise for too long. */
  private static final int MOST_BORROWED = 12;

  private final Gauge gauge;
  private final List<Level.Point> present = new ArrayList<>();
  private final List<Double> earlier = new ArrayList<>();

  // Every level is tried as a baseline again for each of the following runs.
  private transient IdentityHashMap<Level.Point, Level> levelsByLastPoint = new IdentityHashMap<>();

  private final RepeatNoise repeatNoise = new RepeatNoise();
  private int leastLevelRuns = LEAST_LEVEL_RUNS;

  Track(Gauge gauge) {
    this.gauge = gauge;
  }

  /** Whether there is enough to hold a further run against. */
  boolean isReady() {
    return !present.isEmpty() && present.size() + earlier.size() >= WARM_UP_RUNS;
  }

  /** Takes one build's repeats, of which at least one has the figure. */
  void add(Run name, List<Run> repeats) {
    double[] costs = gauge.costs(repeats);
    repeatNoise.add(costs);
    present.add(new Level.Point(name, Robust.median(costs), costs.length));
    if (present.size() > KEPT_RUNS) {
      levelsByLastPoint.remove(present.remove(0));
    }
  }

  /** The present level. The track must be ready. */
  Level level() {
    return levelOfFirst(present.size());
  }

  private Level levelOfFirst(int runs) {
    return levelsByLastPoint.computeIfAbsent(
        present.get(runs - 1),
        last -> new Level(gauge, Robust.last(BASELINE_RUNS, present.subList(0, runs)), earlier));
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
   * @param handicap the further evidence that confirming takes
   */
  Shift strongestShift(Level usual, double handicap) {
    double latest = present.get(present.size() - 1).cost();
    Shift best = Shift.unweighed(usual, 1, latest - usual.cost());
    for (int runs : TRIAL_LENGTHS) {
      int before = present.size() - runs;
      if (runs > 1 && (before < leastLevelRuns || before + earlier.size() < WARM_UP_RUNS)) {
        break;
      }
      Level level = levelOfFirst(before);
      double[] trial = repeatNoise.discounted(Robust.last(runs, present), level);
      if (isWorthWeighing(level, trial)) {
        double loss = Robust.median(Level.costs(Robust.last(runs, present))) - level.cost();
        Shift shift =
            new Shift(level, runs, loss, level.weigh(trial).evidence()).handicapped(handicap);
        if (shift.loss() * (latest - level.cost()) > 0
            && Shift.BY_WEIGHT.compare(shift, best) > 0) {
          best = shift;
        }
      }
    }
    return best;
  }

  // Weighing is the main cost of judging, and most stretches of most series are plainly flat.
  private static boolean isWorthWeighing(Level level, double[] costs) {
    double limit = 3 * level.noise();
    double sum = 0;
    for (double cost : costs) {
      sum += Math.max(-limit, Math.min(limit, cost - level.cost()));
    }
    return sum * (costs[costs.length - 1] - level.cost()) > 0
        && Math.abs(sum) > WORTH_WEIGHING * level.standardError(costs.length) * costs.length;
  }

  /** The run from which on the shift explains the track best. */
  Run onsetOf(Shift shift) {
    int onset = present.size() - 1;
    int earliest = Math.max(leastLevelRuns, present.size() - 2 * shift.runs());
    double sum = 0;
    double best = Double.NEGATIVE_INFINITY;
    for (int i = present.size() - 1; i >= earliest; i--) {
      sum +=
          Evidence.ofKnownShift(shift.from(), new double[] {present.get(i).cost()}, shift.loss());
      if (sum > best && i < present.size() - 1) {
        best = sum;
        onset = i;
      }
    }
    // A culprit that was partly fixed looks like a freak run before the level that it left.
    while (onset > leastLevelRuns
        && (present.get(onset - 1).cost() - shift.from().cost()) / shift.loss() > 1) {
      onset--;
    }
    return present.get(onset).run();
  }

  /** How far each of the last runs is from the median of a few before them; empty without those. */
  double[] recentDeviations(int runs) {
    int before = present.size() - runs;
    if (before < 2) {
      return new double[0];
    }
    double baseline = recentCost(before);
    return Robust.last(runs, present).stream().mapToDouble(p -> p.cost() - baseline).toArray();
  }

  /** The median cost of the last few runs. The track must be ready. */
  double recentCost() {
    return recentCost(present.size());
  }

  private double recentCost(int before) {
    return Robust.median(Level.costs(Robust.last(RECENT_RUNS, present.subList(0, before))));
  }

  /** The first of the last runs. */
  Run firstOfLast(int runs) {
    return present.get(present.size() - runs).run();
  }

  /** If the level has crept, makes the few runs before {@code onset} the whole of it. */
  void catchUp(Run onset) {
    int before = countBefore(onset);
    if (before > RECENT_RUNS
        && Math.abs(recentCost(before) - levelOfFirst(before).cost()) > gauge.minEffect() / 2) {
      restartAt(present.get(before - RECENT_RUNS).run());
    }
  }

  /** Takes another track's noise for a start, if this one is too young to know its own. */
  void borrowNoise(Track lender) {
    if (!isReady() && lender.isReady()) {
      earlier.addAll(Robust.last(MOST_BORROWED, lender.level().deviations()));
      leastLevelRuns = 2;
      levelsByLastPoint.clear();
    }
  }

  /** Starts from the level of a track that ends where this empty one begins. */
  void inherit(Track predecessor) {
    present.addAll(predecessor.level().members());
    earlier.addAll(predecessor.level().carried());
  }

  /** Moves the runs before {@code onset}. */
  void shiftBefore(Run onset, double offset) {
    present
        .subList(0, countBefore(onset))
        .replaceAll(p -> new Level.Point(p.run(), p.cost() + offset, p.repeats()));
    levelsByLastPoint.clear();
  }

  /** Starts a new level at {@code onset}. */
  void restartAt(Run onset) {
    List<Level.Point> former = present.subList(0, countBefore(onset));
    double level = Robust.median(Level.costs(Robust.last(BASELINE_RUNS, former)));
    former.forEach(point -> earlier.add(point.cost() - level));
    former.clear();
    levelsByLastPoint.clear();
    earlier.subList(0, Math.max(0, earlier.size() - BASELINE_RUNS)).clear();
  }

  /** Continues a former level with the runs from {@code onset} on, and forgets those between. */
  void resume(Level former, Run onset) {
    present.subList(0, countBefore(onset)).clear();
    present.addAll(0, former.members());
    levelsByLastPoint.clear();
    earlier.clear();
    earlier.addAll(former.carried());
  }

  private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
    in.defaultReadObject();
    levelsByLastPoint = new IdentityHashMap<>();
  }
}
