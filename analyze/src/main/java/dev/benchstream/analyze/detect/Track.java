package dev.benchstream.analyze.detect;

import static dev.benchstream.analyze.detect.Tuning.HISTORY;
import static dev.benchstream.analyze.detect.Tuning.NODES;

import dev.benchstream.schemas.run.Run;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.apache.commons.math3.stat.StatUtils;
import org.jspecify.annotations.Nullable;

/** One figure of one series: the builds of its present level, and those of former ones. */
final class Track implements Serializable {
  private static final long serialVersionUID = 1;

  /** More would outweigh the series' own noise for too long. */
  private static final int MOST_BORROWED = 12;

  /** The weight of the latest build in the running variance of repeats. */
  private static final double LEARNING_RATE = 0.15;

  private final Gauge gauge;
  private final double usualSensitivity;
  private final List<Point> present = new ArrayList<>();
  private final List<Former> former = new ArrayList<>();
  private double[] borrowed = {};
  private double repeatVariance;

  /** How much of a node's offset shows in this figure. */
  private double sensitivity;

  private transient @Nullable Level level;

  /** The median cost of a build's repeats, as it was measured. */
  record Point(Reading reading, double cost, int repeats) implements Serializable {}

  /** A build, with the level that it belonged to. */
  record Former(Point point, double level) implements Serializable {}

  Track(Gauge gauge, double usualSensitivity) {
    this.gauge = gauge;
    this.usualSensitivity = usualSensitivity;
    sensitivity = usualSensitivity;
  }

  Track copy() {
    Track copy = new Track(gauge, usualSensitivity);
    copy.present.addAll(present);
    copy.former.addAll(former);
    copy.borrowed = borrowed;
    copy.repeatVariance = repeatVariance;
    copy.sensitivity = sensitivity;
    return copy;
  }

  /** Whether there is enough to hold a further build against. */
  boolean isReady() {
    return !present.isEmpty()
        && present.size() + former.size() + borrowed.length >= HISTORY.warmUp();
  }

  /** Takes one build's repeats, of which at least one has the figure. */
  void add(Reading reading, List<Run> repeats) {
    double[] costs = gauge.costs(repeats);
    if (costs.length > 1) {
      double rate = repeatVariance == 0 ? 1 : LEARNING_RATE;
      repeatVariance += rate * (StatUtils.variance(costs) - repeatVariance);
    }
    present.add(new Point(reading, Robust.median(costs), costs.length));
    Robust.keepLast(HISTORY.baseline() + HISTORY.longestStretch(), present);
    level = null;
  }

  /**
   * After nodes' offsets have changed: learns how far this figure follows them. Subtracting them
   * where it does not would add noise.
   */
  void refit() {

    double shared = 0;
    double squares = Math.pow(gauge.priorNoise() / NODES.sensitivityDoubt(), 2);
    for (int i = 1; i < present.size(); i++) {
      double step = offsetOf(present.get(i)) - offsetOf(present.get(i - 1));
      double left = present.get(i).cost - present.get(i - 1).cost - usualSensitivity * step;
      double most = Math.abs(step) + gauge.priorNoise();
      shared += step * Math.max(-most, Math.min(most, left));
      squares += step * step;
    }
    sensitivity = Math.max(0, usualSensitivity + shared / squares);
    level = null;
  }

  private static double offsetOf(Point point) {
    return point.reading.offset().cost();
  }

  /** What a node with this offset adds to the figure's cost. */
  double share(Offset offset) {
    return sensitivity * offset.cost();
  }

  /** The point's cost, less its node's offset. */
  double cost(Point point) {
    return point.cost - sensitivity * offsetOf(point);
  }

  double[] costs(List<Point> points) {
    double[] costs = new double[points.size()];
    Arrays.setAll(costs, i -> cost(points.get(i)));
    return costs;
  }

  /** The part of the point's variance that comes from its few repeats and its little-known node. */
  double doubt(Point point) {
    return repeatVariance / point.repeats
        + sensitivity * sensitivity * point.reading.offset().variance();
  }

  List<Point> present() {
    return present;
  }

  List<Former> former() {
    return former;
  }

  /** Deviations from former levels, oldest first. */
  double[] earlier() {
    double[] earlier = Arrays.copyOf(borrowed, borrowed.length + former.size());
    for (int i = 0; i < former.size(); i++) {
      earlier[borrowed.length + i] = cost(former.get(i).point) - former.get(i).level;
    }
    return earlier;
  }

  /** How many builds a level needs before a change can follow it. */
  int leastLevel() {
    return HISTORY.leastLevel() - (borrowed.length > 0 ? 1 : 0);
  }

  /** The present level. The track must not be empty. */
  Level level() {
    if (level == null) {
      level = levelOf(present.size(), HISTORY.baseline());
    }
    return level;
  }

  /** The level of the last few builds before this one of the sweep; null if there are none. */
  @Nullable Level levelBefore(long build, int most) {
    int count = countBefore(build);
    return count == 0 ? null : levelOf(count, most);
  }

  private Level levelOf(int first, int most) {
    List<Point> members = Robust.last(most, present.subList(0, first));
    double[] earlier = earlier();
    if (most < HISTORY.baseline() && first > most) {
      // The builds that it leaves out still show the noise.
      earlier = levelOf(first - most, HISTORY.baseline()).deviations();
    }
    return new Level(gauge, members, costs(members), earlier);
  }

  private int countBefore(long build) {
    int count = present.size();
    while (count > 0 && present.get(count - 1).reading.build() >= build) {
      count--;
    }
    return count;
  }

  /** Its points from this build of the sweep on. */
  List<Point> from(long build) {
    return present.subList(countBefore(build), present.size());
  }

  /** Takes another track's noise for a start, if this one is too young to know its own. */
  void borrowNoise(Track lender) {
    if (!isReady() && lender.isReady()) {
      double[] known = lender.level().deviations();
      borrowed = Arrays.copyOfRange(known, Math.max(0, known.length - MOST_BORROWED), known.length);
      level = null;
    }
  }

  /** Starts from the level of a track that ends where this empty one begins. */
  void inherit(Track predecessor) {
    present.addAll(predecessor.level().members());
    former.addAll(predecessor.former);
  }

  /** Moves the builds before this run by a cost. */
  void shiftBefore(Run first, double cost) {
    present.replaceAll(
        p ->
            Run.BY_TIME.compare(p.reading.run(), first) < 0
                ? new Point(p.reading, p.cost + cost, p.repeats)
                : p);
    level = null;
  }

  /** Starts a new level at this build. */
  void restartAt(long build) {
    List<Point> ended = present.subList(0, countBefore(build));
    retire(ended, Robust.median(costs(Robust.last(HISTORY.baseline(), ended))));
  }

  /** Forgets how builds strayed from former levels. */
  void forgetNoise() {
    former.clear();
    borrowed = new double[0];
    level = null;
  }

  /** Continues a former level from this build on. A single build between them was noise. */
  void resume(Level good, long build) {
    List<Point> between = present.subList(0, countBefore(build));
    retire(between, between.size() == 1 ? good.cost() : Robust.median(costs(between)));
    former.removeIf(one -> good.members().contains(one.point));
    present.addAll(0, good.members());
  }

  private void retire(List<Point> points, double cost) {
    points.forEach(point -> former.add(new Former(point, cost)));
    points.clear();
    former.sort(Comparator.comparingLong(one -> one.point.reading.build()));
    Robust.keepLast(HISTORY.baseline(), former);
    level = null;
  }
}
