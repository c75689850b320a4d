package dev.benchstream.analyze.compare;

import dev.benchstream.analyze.detect.Gauge;
import dev.benchstream.analyze.detect.Robust;
import dev.benchstream.schemas.Comparison;
import dev.benchstream.schemas.Ruling;
import dev.benchstream.schemas.Run;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import org.apache.commons.math3.distribution.TDistribution;

/**
 * Holds a few runs against a few others, with no history to learn noise from: a t-test whose
 * variance starts from what benchmarks usually show, and moves towards what the repeats show.
 */
record TwoSamples(
    Gauge gauge, double before, double after, double noise, double error, int degrees) {
  // Two sets of files may come from different days and hosts, as one series' runs seldom do.
  private static final double PRIOR_WIDENING = 1.3;
  private static final int PRIOR_DEGREES = 6;
  private static final double CERTAIN = 0.002;
  private static final double DOUBTFUL = 0.05;
  private static final double FREAK_DEVIATIONS = 3;

  /**
   * The part of a point's variance that its sweep is taken to share, having run on one day and
   * host.
   */
  private static final double SHARED = 0.4;

  /** Both sides have the figure. */
  static TwoSamples of(Gauge gauge, List<Run> baseline, List<Run> candidate) {
    double[] before = gauge.costs(baseline);
    double[] after = gauge.costs(candidate);
    double[] deviations = DoubleStream.concat(deviations(before), deviations(after)).toArray();
    double prior = PRIOR_WIDENING * gauge.priorNoise();
    // One freak repeat must not make a plain loss look like noise.
    double most = FREAK_DEVIATIONS * Math.max(prior, Robust.spread(deviations));
    double squares =
        Arrays.stream(deviations)
            .map(deviation -> Math.min(deviation * deviation, most * most))
            .sum();
    int degrees = PRIOR_DEGREES + deviations.length - 2;
    double noise = Math.sqrt((PRIOR_DEGREES * prior * prior + squares) / degrees);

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
        PRIOR_DEGREES + points.stream().mapToInt(point -> point.degrees - PRIOR_DEGREES).sum());
  }

  double loss() {
    return after - before;
  }

  /**
   * {@code tests} is how many like it are made at once, each of them a chance of a needless rerun.
   */
  Ruling ruling(int tests) {
    double chance =
        Math.abs(loss()) < gauge.minEffect()
            ? 1
            : new TDistribution(null, degrees).cumulativeProbability(-Math.abs(loss()) / error);
    if (chance < CERTAIN) {
      return loss() > 0 ? Ruling.REGRESSION : Ruling.IMPROVED;
    }
    return loss() > 0 && chance < DOUBTFUL / Math.sqrt(tests) ? Ruling.SUSPECT : Ruling.PASS;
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
