package dev.benchstream.analyze.bisect;

import dev.benchstream.analyze.bisect.StepModel.Observation;
import dev.benchstream.analyze.detect.Gauge;
import dev.benchstream.analyze.detect.Robust;
import dev.benchstream.schemas.verdict.Comparison;
import dev.benchstream.schemas.verdict.Ruling;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.DoubleStream;

/** One figure of one series, or its geometric mean over a sweep, as the trials measured it. */
record Signal(String workload, Gauge gauge, List<Observation> observations) {
  double[] costs(IntPredicate positions) {
    return observations.stream()
        .filter(observation -> positions.test(observation.position()))
        .mapToDouble(Observation::cost)
        .toArray();
  }

  int count(int position) {
    return costs(other -> other == position).length;
  }

  /** How much worse one commit is than another, by their own runs alone. */
  double loss(int from, int to) {
    return Robust.median(costs(at -> at == to)) - Robust.median(costs(at -> at == from));
  }

  Comparison compare(int lastGood, int firstBad, Ruling ruling) {
    double[] before = costs(position -> position <= lastGood);
    double[] after = costs(position -> position >= firstBad);
    double good = Robust.median(before);
    double bad = Robust.median(after);
    double[] deviations =
        DoubleStream.concat(
                DoubleStream.of(before).map(cost -> cost - good),
                DoubleStream.of(after).map(cost -> cost - bad))
            .toArray();
    double noise = deviations.length < 6 ? gauge.priorNoise() : Robust.spread(deviations);
    return gauge.compare(bad, good, noise, null, ruling);
  }
}
