package dev.benchstream.analyze.loss;

import dev.benchstream.analyze.detect.Gauge;
import dev.benchstream.analyze.detect.Wording;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.problem.Incident;
import dev.benchstream.schemas.verdict.Comparison;
import dev.benchstream.schemas.verdict.Ruling;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Names the part of serving that a loss points to. */
public final class Shapes {
  // One phase is blamed when it lost this many times as much as the other.
  private static final double DOMINANCE = 3;

  private Shapes() {}

  public static Incident.Shape of(List<Comparison> comparisons) {
    List<Comparison> failing =
        comparisons.stream().filter(c -> c.ruling() == Ruling.REGRESSION).toList();
    if (failing.stream().anyMatch(Wording::isErrors)) {
      return Incident.Shape.ERRORS;
    }
    if (!failing.isEmpty() && failing.stream().allMatch(c -> Gauge.isTail(c.metric()))) {
      return Incident.Shape.TAIL;
    }
    if (dominates(Gauge::isPrefill, Gauge::isDecode, comparisons)) {
      return Incident.Shape.PREFILL;
    }
    return dominates(Gauge::isDecode, Gauge::isPrefill, comparisons)
        ? Incident.Shape.DECODE
        : Incident.Shape.OVERALL;
  }

  private static boolean dominates(
      Predicate<@Nullable Metric> phase,
      Predicate<@Nullable Metric> other,
      List<Comparison> comparisons) {
    return largestLoss(
            comparisons, c -> phase.test(c.metric().metric()) && c.ruling() == Ruling.REGRESSION)
        > DOMINANCE * largestLoss(comparisons, c -> other.test(c.metric().metric()));
  }

  private static double largestLoss(List<Comparison> comparisons, Predicate<Comparison> wanted) {
    return comparisons.stream()
        .filter(wanted)
        .filter(c -> c.direction() == Comparison.Direction.WORSE && !Gauge.isTail(c.metric()))
        .mapToDouble(Wording::sizePercent)
        .max()
        .orElse(0);
  }
}
