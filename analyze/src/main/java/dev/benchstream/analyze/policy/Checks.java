package dev.benchstream.analyze.policy;

import dev.benchstream.schemas.metric.Figure;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.text.UserError;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What the values of a policy must satisfy, at its top and in its overrides. */
final class Checks {
  private Checks() {}

  static double percent(String name, @Nullable Double value) {
    if (value == null || !(value >= 0 && value <= 100)) {
      throw new UserError(name + " must be a percentage from 0 to 100");
    }
    return value;
  }

  static <T> List<T> entries(String name, @Nullable List<T> values) {
    if (values == null) {
      return List.of();
    }
    if (values.stream().anyMatch(Objects::isNull)) {
      throw new UserError(name + " has an empty entry");
    }
    return values.stream().distinct().toList();
  }

  static List<Slo> slos(@Nullable List<Slo> slos, DeclaredFigures declared) {
    return entries("slos", slos).stream().map(slo -> slo.resolved(declared)).toList();
  }

  static List<Figure> judged(@Nullable List<Figure> metrics, DeclaredFigures declared) {
    List<Figure> figures = entries("metrics", metrics).stream().map(declared::resolve).toList();
    for (Figure figure : figures) {
      if (figure.metric() == Metric.REQUEST_ERROR_RATE) {
        throw new UserError("the error rate is always judged; set error_budget_percent instead");
      }
      if (figure.worse() == Metric.Worse.NEITHER) {
        throw new UserError(
            figure + " is neither better nor worse when it moves; give it an SLO instead");
      }
    }
    return figures;
  }
}
