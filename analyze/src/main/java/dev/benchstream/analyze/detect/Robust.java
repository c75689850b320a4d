package dev.benchstream.analyze.detect;

import java.util.Arrays;
import java.util.Collection;
import java.util.List;

/** Medians of small samples. Their callers run these for every run of a long history. */
public final class Robust {
  /** Turns the median size of normal deviations into their standard deviation. */
  private static final double MAD_TO_SIGMA = 1.4826;

  private Robust() {}

  /** NaN for no values. */
  public static double median(double... values) {
    if (values.length == 0) {
      return Double.NaN;
    }
    double[] sorted = values.clone();
    Arrays.sort(sorted);
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }

  public static double median(Collection<Double> values) {
    return median(values.stream().mapToDouble(Double::doubleValue).toArray());
  }

  /** The value that this share of the values stay under. */
  static double quantile(double[] values, double share) {
    double[] sorted = values.clone();
    Arrays.sort(sorted);
    return sorted[(int) (share * sorted.length)];
  }

  /** A standard deviation that a few freak values do not move. */
  public static double spread(double[] deviations) {
    double[] sizes = new double[deviations.length];
    Arrays.setAll(sizes, i -> Math.abs(deviations[i]));
    return MAD_TO_SIGMA * median(sizes);
  }

  /** The end of a list, as a view. */
  public static <T> List<T> last(int count, List<T> values) {
    return values.subList(Math.max(0, values.size() - count), values.size());
  }
}
