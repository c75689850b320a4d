package dev.benchstream.analyze.detect;

import static dev.benchstream.analyze.detect.Tuning.WEIGHTS;

import java.util.Arrays;
import java.util.function.DoubleUnaryOperator;

/**
 * Some builds in a row, as deviations from the level before them. Each method gives the evidence of
 * one kind of change: how much likelier it makes them than the usual noise does, as a logarithm.
 *
 * @param baseline how many builds the level rests on
 */
@SuppressWarnings("ArrayRecordComponent") // Stretches are never compared.
public record Stretch(double[] deviations, Noise noise, double baseline) {
  private static final int SIZES_EACH_WAY = 6;
  private static final double[] NOISE_GROWTHS = {2, 3, 5};

  /** The size of a move of level; negative for a gain. */
  public double size() {
    return Robust.median(deviations);
  }

  /** For a move of unknown size, averaged over the sizes above the gauge's minimum effect. */
  public double ofMove(Gauge gauge) {
    // Of two builds one may be a freak besides, so the sizes are sought around the smaller loss.
    double[] sorted = deviations.clone();
    Arrays.sort(sorted);
    double seen =
        Math.abs(Robust.median(sorted[(sorted.length - 1) / 2], sorted[sorted.length / 2], 0));
    if (Math.abs(size()) <= gauge.minEffect()) {
      return Double.NEGATIVE_INFINITY;
    }
    double sign = Math.signum(size());
    double unmoved = logLikelihood(noise::density);
    double step = 3 * noise.width() / SIZES_EACH_WAY;
    double ratio = 0;
    for (int i = -SIZES_EACH_WAY; i <= SIZES_EACH_WAY; i++) {
      double size = seen + i * step;
      if (size > gauge.minEffect()) {
        double moved = logLikelihood(x -> noise.density(x - sign * size));
        ratio += Math.exp(discounted(moved - unmoved)) * step * plausibility(gauge, size);
      }
    }
    // A broken build is often erratic as well as slow, so that no one level explains its runs.
    double width = Math.max(noise.width(), Math.abs(size()) / 3);
    double erratic = logLikelihood(x -> Noise.studentT(x - size(), width));
    double sizesThatFit = width * Math.sqrt(2 * Math.PI / deviations.length);
    return Math.log(
        ratio
            + WEIGHTS.erratic()
                * Math.exp(discounted(erratic - unmoved))
                * sizesThatFit
                * plausibility(gauge, Math.abs(size())));
  }

  private static double plausibility(Gauge gauge, double size) {
    return 1 / Math.max(size, WEIGHTS.commonSize() * gauge.priorNoise());
  }

  /** For a move whose size was known beforehand. */
  public double ofMoveBy(double size) {
    return of(x -> noise.density(x - size));
  }

  /** For noise that has grown, around the same level. */
  double ofMoreNoise() {
    // An error in the level hardly matters here, so a short baseline takes nothing off.
    double ratio = 0;
    for (double growth : NOISE_GROWTHS) {
      double grown = logLikelihood(x -> noise.density(x / growth) / growth);
      ratio +=
          Math.exp((grown - logLikelihood(noise::density)) / (1 + WEIGHTS.carryOver()))
              / NOISE_GROWTHS.length;
    }
    return Math.log(ratio);
  }

  /** For a slow mode that has become the usual one. */
  double ofSlowMode() {
    return of(x -> noise.densityWithSlowShare(x, WEIGHTS.takenOver()));
  }

  private double of(DoubleUnaryOperator changed) {
    return discounted(logLikelihood(changed) - logLikelihood(noise::density));
  }

  // Neighbouring builds resemble each other, and a short baseline may itself be off.
  private double discounted(double logRatio) {
    int builds = deviations.length;
    return logRatio
        / (1 + WEIGHTS.carryOver() * (builds - 1) / builds)
        / (1 + WEIGHTS.baselineDoubt() * builds / baseline);
  }

  private double logLikelihood(DoubleUnaryOperator density) {
    double likelihood = 1;
    for (double x : deviations) {
      likelihood *= density.applyAsDouble(x);
    }
    return Math.log(likelihood);
  }
}
