package dev.benchstream.analyze.clue;

import dev.benchstream.analyze.detect.Robust;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * A figure's level on the two sides of an onset, held against its own noise.
 *
 * @param noise the usual deviation from one observation to the next
 * @param learned whether the noise was measured, and not merely assumed
 * @param clear it moved at the onset, and further than noise would take it
 */
record LevelChange(double before, double after, double noise, boolean learned, boolean clear) {
  /** How many observations on each side make its level. */
  static final int NEAREST = 5;

  private static final int FEWEST_STEPS = 3;

  /**
   * Of the move, what must fall between the two neighbours of the onset. A drift has a third at
   * most.
   */
  private static final double SHARE_AT_ONSET = 0.4;

  // Noise is read from the steps between neighbours, which an earlier change of level hardly
  // touches; and from a high quantile of them, which sees a figure that spikes now and then.
  private static final double QUANTILE = 0.8;
  private static final double QUANTILE_IN_DEVIATIONS = 1.28 * Math.sqrt(2);

  /**
   * Both sides are in order, and not empty.
   *
   * @param least the smallest move that matters
   * @param assumedNoise used while there are too few observations to learn it
   */
  static LevelChange of(
      List<Double> earlier, List<Double> later, double least, double assumedNoise) {
    List<Double> last = Robust.last(NEAREST, earlier);
    List<Double> first = later.subList(0, Math.min(NEAREST, later.size()));
    double before = Robust.median(last);
    double after = Robust.median(first);
    double move = Math.abs(after - before);

    double[] steps =
        DoubleStream.concat(steps(earlier), steps(earlier.size() > NEAREST ? List.of() : first))
            .sorted()
            .toArray();
    boolean learned = steps.length >= FEWEST_STEPS;
    double seen =
        steps.length == 0 ? 0 : steps[(int) (QUANTILE * steps.length)] / QUANTILE_IN_DEVIATIONS;
    double noise = Math.max(seen, learned ? least / 6 : assumedNoise);
    double deviations =
        1
            + 3 * Math.sqrt(1.0 / last.size() + 1.0 / first.size())
            + (learned ? 8.0 / steps.length : 0);
    boolean atOnset =
        (first.get(0) - last.get(last.size() - 1)) / (after - before) > SHARE_AT_ONSET;
    return new LevelChange(
        before, after, noise, learned, atOnset && move >= least && move > deviations * noise);
  }

  private static DoubleStream steps(List<Double> values) {
    return IntStream.range(1, values.size())
        .mapToDouble(i -> Math.abs(values.get(i) - values.get(i - 1)));
  }

  double move() {
    return after - before;
  }

  /** The move in multiples of the noise. */
  double strength() {
    return Math.abs(move()) / noise;
  }
}
