package dev.benchstream.analyze.detect;

import static dev.benchstream.analyze.detect.Tuning.NOISE;

import java.util.Arrays;

/**
 * How builds usually stray from their level: one t-distribution for most of them, a smaller one
 * around each that fell outside it, and a low, wide floor for freaks such as a sick node. The small
 * bells are how a slow mode, or a habit of bad nights, is learned.
 */
public final class Noise {
  private static final int FITTING_ROUNDS = 3;

  /** Of Student's t with five degrees of freedom, scaled to about one standard deviation. */
  private static final double T_PEAK = 0.3796;

  private static final double T_SCALE = 0.9;

  /** A quarter of normal values, taken side by side, typically span this many deviations. */
  private static final double QUARTER_SPAN = 0.75;

  private final double centre;
  private final double width;
  private final double[] outliers;
  private final double[] outlierWidths;
  private final double outlierShare;
  private final double freakShare;

  /**
   * What is known of a noise before its builds are seen.
   *
   * @param usual with {@code least}, standard deviations
   */
  public record Prior(double usual, double least, double freakShare) {
    /** Of one run of a figure. */
    public static Prior of(Gauge gauge) {
      return new Prior(gauge.priorNoise(), 0, NOISE.freakRun());
    }

    double width(double spread, int builds) {
      return Math.max(least, tempered(spread, builds, usual));
    }
  }

  private Noise(double centre, double width, double[] outliers, int builds, double freakShare) {
    this.centre = centre;
    this.width = width;
    this.outliers = outliers;
    this.freakShare = freakShare;
    outlierShare = 1.0 / (builds + 2);
    outlierWidths = new double[outliers.length];
    Arrays.setAll(outlierWidths, i -> Math.hypot(width, NOISE.blur() * (outliers[i] - centre)));
  }

  /** Of a known standard deviation, with no history. */
  public static Noise of(double width, double freakShare) {
    return new Noise(0, width, new double[0], 0, freakShare);
  }

  /** Learned from past deviations. */
  public static Noise learned(double[] deviations, Prior prior) {
    double[] sorted = deviations.clone();
    Arrays.sort(sorted);
    double centre = 0;
    double width = prior.width(withinModes(sorted), sorted.length);
    for (int round = 0; round < FITTING_ROUNDS; round++) {
      int count = 0;
      double sum = 0;
      double squares = 0;
      for (double x : sorted) {
        if (Math.abs(x - centre) < NOISE.core() * width) {
          count++;
          sum += x;
          squares += x * x;
        }
      }
      if (count > 1) {
        centre = sum / count;
        width = prior.width(Math.sqrt(Math.max(0, squares - sum * centre) / (count - 1)), count);
      }
    }
    double[] outliers = new double[sorted.length];
    int count = 0;
    for (double x : sorted) {
      if (Math.abs(x - centre) >= NOISE.core() * width) {
        outliers[count++] = x;
      }
    }
    return new Noise(
        centre, width, Arrays.copyOf(outliers, count), sorted.length, prior.freakShare);
  }

  // Most stretches of a quarter of the values lie within one mode, however far apart the modes are.
  private static double withinModes(double[] sorted) {
    int quarter = sorted.length / 4;
    if (quarter < 2) {
      return Robust.spread(sorted);
    }
    double[] spans = new double[sorted.length - quarter];
    Arrays.setAll(spans, i -> sorted[i + quarter] - sorted[i]);
    return Math.min(Robust.spread(sorted), Robust.median(spans) / QUARTER_SPAN);
  }

  /** A spread seen in few builds is drawn towards the prior, and widened for doubt. */
  public static double tempered(double spread, int builds, double prior) {
    return builds == 0
        ? prior
        : prior
            * Math.pow(
                Math.max(spread, NOISE.least()) / prior, builds / (builds + NOISE.priorBuilds()))
            * Math.sqrt(1 + NOISE.doubtBuilds() / builds);
  }

  static double studentT(double x, double width) {
    double scale = T_SCALE * width;
    double base = 1 + x * x / (5 * scale * scale);
    return T_PEAK / (scale * base * base * base);
  }

  /** The standard deviation of the usual builds. */
  public double width() {
    return width;
  }

  /** How usual a deviation is. */
  public double density(double x) {
    double usual = (1 - outliers.length * outlierShare) * studentT(x - centre, width);
    for (int i = 0; i < outliers.length; i++) {
      usual += outlierShare * studentT(x - outliers[i], outlierWidths[i]);
    }
    return withFreaks(usual, x);
  }

  // The floor falls slowly, which limits what one build can prove however far out it is.
  private double withFreaks(double usual, double x) {
    return (1 - freakShare) * usual + freakShare / (8 * (Math.abs(x) + 3 * width));
  }

  /** The same, if this share of the builds were like the slow ones seen so far. */
  double densityWithSlowShare(double x, double share) {
    double slow = 0;
    for (int i = outliers.length - slowBuilds(); i < outliers.length; i++) {
      slow += studentT(x - outliers[i], width) / slowBuilds();
    }
    return withFreaks((1 - share) * studentT(x - centre, width) + share * slow, x);
  }

  int slowBuilds() {
    int slow = 0;
    while (slow < outliers.length && outliers[outliers.length - 1 - slow] > centre) {
      slow++;
    }
    return slow;
  }

  boolean isSlow(double x) {
    return x - centre >= NOISE.core() * width;
  }
}
