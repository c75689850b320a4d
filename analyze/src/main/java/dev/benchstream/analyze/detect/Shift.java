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
  private static final double SUSPECT = 1.5;
  private static final double CONFIRMED = 5;
  private static final double CONFIRMED_BY_TWO = 7;

  /** One run never confirms, however bad: sick nodes are more common than regressions. */
  public boolean isConfirmed() {
    return runs > 1 && evidence > (runs == 2 ? CONFIRMED_BY_TWO : CONFIRMED);
  }

  public boolean isLoss() {
    return loss > 0;
  }

  public Ruling ruling() {
    if (isConfirmed()) {
      return isLoss() ? Ruling.REGRESSION : Ruling.IMPROVED;
    }
    return isLoss() && evidence > SUSPECT ? Ruling.SUSPECT : Ruling.PASS;
  }

  /** A confirmed shift outranks one that is not, and among those a loss outranks a gain. */
  static final Comparator<Shift> BY_WEIGHT =
      Comparator.comparing(Shift::isConfirmed)
          .thenComparing(Shift::isLoss)
          .thenComparingDouble(Shift::evidence);
}
