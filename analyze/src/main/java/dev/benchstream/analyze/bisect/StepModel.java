package dev.benchstream.analyze.bisect;

import static dev.benchstream.analyze.detect.Tuning.NOISE;

import dev.benchstream.analyze.detect.Gauge;
import dev.benchstream.analyze.detect.Noise;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.LongStream;

/**
 * Weighs "one commit made this figure worse" against "none did". The two levels and the noise are
 * unknown, and are summed out on a grid. The noise has the judge's shape, in which any run may be a
 * freak.
 */
final class StepModel {
  /** A figure's cost at a commit; see {@link Gauge}. */
  record Observation(int position, double cost) {}

  /** Multiples of the usual noise, and how often each is met. */
  private static final double[] NOISES = {0.25, 0.5, 0.9, 1.4, 2.1, 3.2, 5};

  private static final double[] NOISE_SHARES = {0.08, 0.17, 0.27, 0.25, 0.14, 0.06, 0.03};

  /** Losses that people bisect are log-normal around this, or around a few times the noise. */
  private static final double USUAL_LOSS = 0.1;

  private static final double USUAL_LOSS_IN_NOISES = 4;
  private static final double LOSS_LOG_DEVIATION = 0.9;

  /** A level further than this many grid steps from every run has no weight. */
  private static final int REACH = 3;

  private final Gauge gauge;
  private final List<Observation> observations;
  private final double usualLoss;

  /** By how many runs lie before the culprit. Each is a logarithm. */
  private final double[] withStep;

  private double withoutStep = Double.NEGATIVE_INFINITY;

  StepModel(Gauge gauge, List<Observation> unordered) {
    this.gauge = gauge;
    observations =
        unordered.stream().sorted(Comparator.comparingInt(Observation::position)).toList();
    usualLoss =
        Math.max(
            Math.max(USUAL_LOSS, 2 * gauge.minEffect()), USUAL_LOSS_IN_NOISES * gauge.priorNoise());
    withStep = new double[observations.size()];
    Arrays.fill(withStep, Double.NEGATIVE_INFINITY);
    for (int i = 0; i < NOISES.length; i++) {
      weigh(NOISES[i] * gauge.priorNoise(), NOISE_SHARES[i]);
    }
  }

  /**
   * The log of the Bayes factor of a culprit at each position, against none. Both ends have been
   * observed; position 0 cannot be the culprit.
   */
  double[] logFactors() {
    double[] factors = new double[observations.get(observations.size() - 1).position + 1];
    int before = 0;
    for (int position = 0; position < factors.length; position++) {
      while (observations.get(before).position < position) {
        before++;
      }
      factors[position] = withStep[before] - withoutStep;
    }
    return factors;
  }

  private void weigh(double noise, double share) {
    Noise model = Noise.of(noise, NOISE.freakRun());
    long[] grid = grid(noise);
    int runs = observations.size();
    // The log-likelihood of the first so many runs, at each level.
    double[][] first = new double[runs + 1][grid.length];
    for (int run = 0; run < runs; run++) {
      for (int level = 0; level < grid.length; level++) {
        double deviation = observations.get(run).cost - grid[level] * noise;
        first[run + 1][level] = first[run][level] + Math.log(model.density(deviation));
      }
    }
    double[] losses = new double[(int) (grid[grid.length - 1] - grid[0]) + 1];
    Arrays.setAll(losses, steps -> noise * lossDensity(steps * noise));
    double weight = Math.log(share * noise);
    withoutStep = logSum(withoutStep, weight + logSum(first[runs]));
    for (int split = 1; split < runs; split++) {
      if (observations.get(split - 1).position < observations.get(split).position) {
        double[] before = first[split];
        double[] after = new double[grid.length];
        Arrays.setAll(after, level -> first[runs][level] - before[level]);
        withStep[split] =
            logSum(withStep[split], weight + logSumOfPairs(grid, before, after, losses));
      }
    }
  }

  /** Levels, in steps of the noise. */
  private long[] grid(double noise) {
    return observations.stream()
        .mapToLong(observation -> Math.round(observation.cost / noise))
        .flatMap(near -> LongStream.rangeClosed(near - REACH, near + REACH))
        .distinct()
        .sorted()
        .toArray();
  }

  private double lossDensity(double loss) {
    double z = Math.log(loss / usualLoss) / LOSS_LOG_DEVIATION;
    return loss <= gauge.minEffect()
        ? 0
        : Math.exp(-z * z / 2) / (loss * LOSS_LOG_DEVIATION * Math.sqrt(2 * Math.PI));
  }

  private static double logSumOfPairs(
      long[] grid, double[] before, double[] after, double[] losses) {
    double topBefore = max(before);
    double topAfter = max(after);
    double[] bad = Arrays.stream(after).map(log -> Math.exp(log - topAfter)).toArray();
    double sum = 0;
    for (int good = 0; good < before.length; good++) {
      double row = 0;
      for (int level = good + 1; level < bad.length; level++) {
        row += bad[level] * losses[(int) (grid[level] - grid[good])];
      }
      sum += row * Math.exp(before[good] - topBefore);
    }
    return topBefore + topAfter + Math.log(sum);
  }

  /** The logarithm of a sum, from those of its terms. */
  static double logSum(double... logs) {
    double top = max(logs);
    return Double.isInfinite(top)
        ? top
        : top + Math.log(Arrays.stream(logs).map(log -> Math.exp(log - top)).sum());
  }

  private static double max(double[] values) {
    return Arrays.stream(values).max().orElseThrow();
  }
}
