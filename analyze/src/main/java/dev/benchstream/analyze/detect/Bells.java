package dev.benchstream.analyze.detect;

/**
 * One or two bells of equal width with heavy tails, fitted to deviations, above a floor that stands
 * for freak runs. With one bell, both centres are the same.
 */
record Bells(double fast, double slow, double slowShare, double width, double freakWidth) {
  static final double LEAST_WIDTH = 0.001;
  private static final double FREAK_SHARE = 0.08;
  private static final int DEGREES_OF_FREEDOM = 3;
  private static final double PEAK = 2 / (Math.PI * Math.sqrt(DEGREES_OF_FREEDOM));
  private static final int FITTING_ROUNDS = 5;

  /** Student's t. */
  static double bell(double x, double width) {
    double spread = DEGREES_OF_FREEDOM * width * width;
    double base = spread + x * x;
    return PEAK * DEGREES_OF_FREEDOM * width * spread / (base * base);
  }

  double density(double x) {
    double bells =
        fast == slow
            ? bell(x - fast, width)
            : (1 - slowShare) * bell(x - fast, width) + slowShare * bell(x - slow, width);
    return (1 - FREAK_SHARE) * bells + floor(x);
  }

  // It falls slowly, which limits what one run can prove however far out it is.
  private double floor(double x) {
    return FREAK_SHARE / (8 * (Math.abs(x) + freakWidth));
  }

  double logLikelihood(double[] deviations) {
    double likelihood = 1;
    for (double x : deviations) {
      likelihood *= density(x) * freakWidth;
    }
    return Math.log(likelihood);
  }

  Bells withWidth(double other) {
    return new Bells(fast, slow, slowShare, other, freakWidth);
  }

  /** Expectation maximisation, starting from these bells. */
  Bells fittedTo(double[] deviations) {
    Bells bells = this;
    for (int round = 0; round < FITTING_ROUNDS; round++) {
      bells = bells.improved(deviations);
    }
    return bells;
  }

  private Bells improved(double[] deviations) {
    Tally fastRuns = new Tally(fast, width);
    Tally slowRuns = new Tally(slow, width);
    for (double x : deviations) {
      double asFast = (1 - slowShare) * bell(x - fast, width);
      double asSlow = slowShare * bell(x - slow, width);
      double total = asFast + asSlow + floor(x) / (1 - FREAK_SHARE);
      fastRuns.add(x, asFast / total);
      slowRuns.add(x, asSlow / total);
    }
    double runs = fastRuns.count + slowRuns.count;
    return new Bells(
        fastRuns.centre(),
        fast == slow ? fastRuns.centre() : slowRuns.centre(),
        (slowRuns.count + 1) / (runs + 3),
        Math.max(LEAST_WIDTH, Math.sqrt((fastRuns.squares + slowRuns.squares) / runs)),
        freakWidth);
  }

  /** One bell's part of the deviations, in which those far from its centre weigh less. */
  private static final class Tally {
    private final double centre;
    private final double width;
    private double count;
    private double weights;
    private double sum;
    private double squares;

    Tally(double centre, double width) {
      this.centre = centre;
      this.width = width;
    }

    void add(double x, double share) {
      double square = (x - centre) * (x - centre);
      double weight =
          share
              * (DEGREES_OF_FREEDOM + 1)
              * width
              * width
              / (DEGREES_OF_FREEDOM * width * width + square);
      count += share;
      weights += weight;
      sum += weight * x;
      squares += weight * square;
    }

    double centre() {
      return sum / weights;
    }
  }
}
