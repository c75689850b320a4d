package dev.benchstream.analyze.detect;

import dev.benchstream.schemas.Ruling;
import java.util.Comparator;

/**
 * The case for a level having moved.
 *
 * @param from the level before the move
 * @param runs how many runs speak for it
 * @param loss negative for a gain
 * @param evidence a score, calibrated by simulation; not a probability
 */
public record Shift(Level from, int runs, double loss, double evidence) {
  private static final double CONFIRMED = 5.25;
  private static final double EXTRA_FOR_TWO_RUNS = 2;
  // Nobody waits for a gain, and a false one would turn the return to normal into a false alert.
  private static final double EXTRA_FOR_A_GAIN = 1.5;
  // A loss that a young series misses soon becomes its baseline, and is then never found.
  private static final int YOUNG_RUNS = 13;
  private static final double LESS_WHILE_YOUNG = 0.6;
  private static final double SUSPECT = 3;
  private static final double WORTH_A_RERUN = 0.5;

  /** One run proves little against a level of few, but a plain loss must not pass for that. */
  private static final double SUSPECT_AGAINST_FEW = 1.2;

  /** From here on, a loss is worth another run however many series might have shown one. */
  private static final double PLAIN = 2;

  /** A move too small to be worth weighing. */
  static Shift unweighed(Level from, int runs, double loss) {
    return new Shift(from, runs, loss, Double.NEGATIVE_INFINITY);
  }

  /** One run never confirms, however bad: sick nodes are more common than regressions. */
  public boolean isConfirmed() {
    double extra =
        isLoss() ? (from.runsBehindNoise() < YOUNG_RUNS ? -LESS_WHILE_YOUNG : 0) : EXTRA_FOR_A_GAIN;
    return runs > 1 && evidence > CONFIRMED + (runs == 2 ? EXTRA_FOR_TWO_RUNS : 0) + extra;
  }

  public boolean isLoss() {
    return loss > 0;
  }

  /** For the latest runs of a series, whose next run will come anyway. */
  public Ruling ruling() {
    return ruling(runs == 1 && from.size() < Track.WARM_UP_RUNS ? SUSPECT_AGAINST_FEW : SUSPECT);
  }

  /** For a proposed change, where a pass is final, so that less doubt asks for another run. */
  public Ruling trialRuling() {
    return ruling(WORTH_A_RERUN);
  }

  /**
   * As {@link #trialRuling()}, with {@code handicap} taken off because many series are on trial.
   */
  public Ruling trialRuling(double handicap) {
    Ruling ruling = new Shift(from, runs, loss, evidence - handicap).trialRuling();
    return ruling == Ruling.PASS && isLoss() && evidence > PLAIN ? Ruling.SUSPECT : ruling;
  }

  /** Harder to confirm by {@code handicap}, but as suspect as it was. */
  Shift handicapped(double handicap) {
    return new Shift(
        from, runs, loss, Math.max(evidence - handicap, Math.min(evidence, Math.nextUp(SUSPECT))));
  }

  private Ruling ruling(double suspect) {
    if (isConfirmed()) {
      return isLoss() ? Ruling.REGRESSION : Ruling.IMPROVED;
    }
    return isLoss() && evidence > suspect ? Ruling.SUSPECT : Ruling.PASS;
  }

  /** A confirmed shift outranks one that is not, and among those a loss outranks a gain. */
  static final Comparator<Shift> BY_WEIGHT =
      Comparator.comparing(Shift::isConfirmed)
          .thenComparing(Shift::isLoss)
          .thenComparingDouble(Shift::evidence);
}
