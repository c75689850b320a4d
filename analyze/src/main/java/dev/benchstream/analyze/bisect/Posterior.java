package dev.benchstream.analyze.bisect;

import java.util.Arrays;
import java.util.List;

/**
 * The chance that each commit is the culprit, and that none is. Any one signal may be the one that
 * shows the loss, so their evidence is averaged: many signals give no more chances to be wrong.
 */
final class Posterior {
  private static final double PRIOR_NO_LOSS = 0.3;

  /** The chance that the culprit is at or before each position. */
  private final double[] upTo;

  private final Signal clearest;

  /** Each signal has been observed at both ends. */
  Posterior(List<Signal> signals, int last) {
    double[] logs = new double[last + 1];
    Arrays.fill(logs, Double.NEGATIVE_INFINITY);
    Signal best = signals.get(0);
    double strongest = Double.NEGATIVE_INFINITY;
    for (Signal signal : signals) {
      double[] factors = new StepModel(signal.gauge(), signal.observations()).logFactors();
      Arrays.setAll(logs, position -> StepModel.logSum(logs[position], factors[position]));
      double strength = StepModel.logSum(factors);
      if (strength > strongest) {
        best = signal;
        strongest = strength;
      }
    }
    clearest = best;
    double none = Math.log(PRIOR_NO_LOSS / (1 - PRIOR_NO_LOSS) * last * signals.size());
    double total = StepModel.logSum(none, StepModel.logSum(logs));
    upTo = Arrays.stream(logs).map(log -> Math.exp(log - total)).toArray();
    Arrays.parallelPrefix(upTo, Double::sum);
  }

  Signal clearest() {
    return clearest;
  }

  double noLoss() {
    return Math.max(0, 1 - upTo[upTo.length - 1]);
  }

  /** That the culprit is after one position, and at another at the latest. */
  double between(int lastGood, int firstBad) {
    return Math.min(1, upTo[firstBad] - upTo[lastGood]);
  }

  /** The first position that is bad with this chance, if there is a loss at all. */
  int quantile(double share) {
    int position = 1;
    while (position < upTo.length - 1 && upTo[position] < share * upTo[upTo.length - 1]) {
      position++;
    }
    return position;
  }
}
