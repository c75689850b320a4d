package dev.benchstream.analyze.compare;

import dev.benchstream.analyze.detect.Gauge;
import dev.benchstream.analyze.detect.Gauges;
import dev.benchstream.analyze.detect.Robust;
import dev.benchstream.schemas.metric.Figure;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.verdict.Comparison;
import dev.benchstream.schemas.verdict.Series;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.Collectors;
import org.apache.commons.math3.distribution.TDistribution;
import org.jspecify.annotations.Nullable;

/** Sums a comparison's points up. Those of one cluster ran on the same nights, and err together. */
final class Averages {
  private static final double CONFIDENCE = 0.95;

  private record Sample(String cluster, TwoSamples test) {}

  private Averages() {}

  /** Null if no point's speed was compared. */
  static @Nullable Overall of(List<Matched> points) {
    List<Sample> speeds = new ArrayList<>();
    Map<Figure, List<Sample>> figures = new LinkedHashMap<>();
    for (Matched point : points) {
      Series series = point.candidate().series();
      List<Sample> samples =
          point.speed().stream().map(test -> new Sample(series.cluster(), test)).toList();
      samples.forEach(
          one ->
              figures
                  .computeIfAbsent(one.test.gauge().figure(), figure -> new ArrayList<>())
                  .add(one));
      boolean paced = Gauges.isPaced(series);
      samples.stream()
          .filter(one -> paced && one.test.gauge().figure().metric() == Metric.REQUEST_LATENCY)
          .findFirst()
          .or(
              () ->
                  samples.stream()
                      .filter(one -> one.test.gauge().figure().metric() != null)
                      .findFirst())
          .ifPresent(speeds::add);
    }
    if (speeds.isEmpty()) {
      return null;
    }
    List<Overall.OfFigure> each = new ArrayList<>();
    figures.forEach(
        (figure, samples) -> {
          Gauge gauge = samples.get(0).test.gauge();
          each.add(new Overall.OfFigure(figure, mean(samples, gauge::changePercent)));
        });
    return new Overall(mean(speeds, loss -> 100 * Math.expm1(-loss)), each);
  }

  private static Overall.Mean mean(List<Sample> samples, DoubleUnaryOperator percent) {
    int count = samples.size();
    double loss = samples.stream().mapToDouble(one -> one.test.loss()).sum() / count;
    double own = samples.stream().mapToDouble(one -> one.test.error() * one.test.error()).sum();
    double shared =
        samples.stream()
            .collect(
                Collectors.groupingBy(
                    Sample::cluster, Collectors.summingDouble(one -> one.test.error())))
            .values()
            .stream()
            .mapToDouble(sum -> sum * sum)
            .sum();
    double error = Math.sqrt((1 - TwoSamples.SHARED) * own + TwoSamples.SHARED * shared) / count;
    double degrees =
        Robust.median(samples.stream().mapToDouble(one -> one.test.degrees()).toArray());
    double margin =
        error * new TDistribution(null, degrees).inverseCumulativeProbability((1 + CONFIDENCE) / 2);
    double one = percent.applyAsDouble(loss - margin);
    double other = percent.applyAsDouble(loss + margin);
    Comparison.Direction direction =
        loss > 0 ? Comparison.Direction.WORSE : Comparison.Direction.BETTER;
    return new Overall.Mean(
        percent.applyAsDouble(loss),
        Math.min(one, other),
        Math.max(one, other),
        Math.abs(loss) > margin ? direction : Comparison.Direction.SAME,
        count);
  }
}
