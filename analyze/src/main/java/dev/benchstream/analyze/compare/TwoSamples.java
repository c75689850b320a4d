package dev.benchstream.analyze.compare;

import dev.benchstream.analyze.detect.Gauge;
import dev.benchstream.analyze.detect.Robust;
import dev.benchstream.schemas.verdict.Comparison;
import dev.benchstream.schemas.verdict.Ruling;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import org.apache.commons.math3.distribution.TDistribution;

/**
 * Holds a few observations against a few others: a t-test whose variance starts from a prior, and
 * moves towards what the two sides show.
 */
record TwoSamples(
    Gauge gauge, double before, double after, double noise, double error, int degrees) {
  private static final double FREAK_DEVIATIONS = 3;

  /**
   * The part of a point's variance that its sweep is taken to share, having run on one day and
   * host.
   */
  static final double SHARED = 0.4;

  /** Each side has at least one cost. */
  static TwoSamples of(Gauge gauge, Prior known, double[] before, double[] after) {
    double[] deviations = DoubleStream.concat(deviations(before), deviations(after)).toArray();
    double prior = known.noise();
    // One freak repeat must not make a plain loss look like noise.
    double most = FREAK_DEVIATIONS * Math.max(prior, Robust.spread(deviations));
    double squares =
        Arrays.stream(deviations)
            .map(deviation -> Math.min(deviation * deviation, most * most))
            .sum();
    int degrees = known.degrees() + deviations.length - 2;
    double noise = Math.sqrt((known.degrees() * prior * prior + squares) / degrees);

    double error =
        noise * Math.sqrt(varianceOfMedian(before.length) + varianceOfMedian(after.length));
    return new TwoSamples(
        gauge, Robust.median(before), Robust.median(after), noise, error, degrees);
  }

  /** The median loss of several points in one figure. */
  static TwoSamples pooled(List<TwoSamples> points) {
    double own = (1 - SHARED) * varianceOfMedian(points.size());
    return new TwoSamples(
        points.get(0).gauge,
        0,
        Robust.median(points.stream().map(TwoSamples::loss).toList()),
        Robust.median(points.stream().map(TwoSamples::noise).toList()),
        Robust.median(points.stream().map(TwoSamples::error).toList()) * Math.sqrt(SHARED + own),
        Prior.USUAL_DEGREES
            + points.stream().mapToInt(point -> point.degrees - Prior.USUAL_DEGREES).sum());
  }

  double loss() {
    return after - before;
  }

  Ruling ruling(Significance bars) {
    double chance =
        Math.abs(loss()) < gauge.minEffect()
            ? 1
            : new TDistribution(null, degrees).cumulativeProbability(-Math.abs(loss()) / error);
    if (chance < bars.certain()) {
      return loss() > 0 ? Ruling.REGRESSION : Ruling.IMPROVED;
    }
    return loss() > 0 && chance < bars.doubtful() ? Ruling.SUSPECT : Ruling.PASS;
  }

  Comparison comparison(Ruling ruling) {
    return gauge.compare(after, before, noise, null, ruling);
  }

  private static DoubleStream deviations(double[] costs) {
    double median = Robust.median(costs);
    return Arrays.stream(costs).map(cost -> cost - median);
  }

  // The median of one or two values is their mean; that of more varies more than their mean.
  private static double varianceOfMedian(int runs) {
    return (runs < 3 ? 1 : 1.35) / runs;
  }
}
