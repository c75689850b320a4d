package dev.benchstream.analyze.capacity;

import dev.benchstream.analyze.policy.Slo;
import dev.benchstream.schemas.metric.Figure;
import dev.benchstream.schemas.metric.UsualFigures;
import dev.benchstream.schemas.text.SpreadsheetCsv;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A sweep's table for a spreadsheet: one line for each load of each curve. */
public final class SweepCsv {
  private record Column(String name, BiFunction<Curve, Point, @Nullable Object> value) {}

  private SweepCsv() {}

  public static String of(SweepCurves sweep) {
    List<Column> columns = columns(sweep);
    StringBuilder csv =
        new StringBuilder(SpreadsheetCsv.header(columns.stream().map(Column::name)));
    for (Curve curve : sweep.curves()) {
      curve
          .points()
          .forEach(
              point ->
                  csv.append(
                      SpreadsheetCsv.line(
                          columns.stream().map(column -> column.value.apply(curve, point)))));
    }
    return csv.toString();
  }

  private static List<Column> columns(SweepCurves sweep) {
    List<Column> columns =
        new ArrayList<>(
            List.of(
                new Column("curve", (curve, point) -> curve.name()),
                new Column("axis", (curve, point) -> curve.axis()),
                column("load", Point::load),
                column("offered_load", Point::offeredLoad),
                column("runs", point -> point.runs().size()),
                column("tokens_per_user", Point::tokensPerUser),
                column(
                    "tokens_per_" + sweep.divisor().word(),
                    point -> point.tokensPer(sweep.divisor())),
                column("frontier", Point::frontier)));
    Stream.concat(UsualFigures.ALL.stream(), sweep.slos().stream().map(Slo::figure))
        .map(Figure::toString)
        .distinct()
        .forEach(name -> columns.add(column(name, point -> point.figures().get(name))));
    String limits =
        sweep.goodputLimits().stream().map(Slo::toString).collect(Collectors.joining(" "));
    columns.addAll(
        List.of(
            column("meets_slos", Point::meets),
            column("goodput_low", point -> point.goodput() == null ? null : point.goodput().low()),
            column(
                "goodput_high", point -> point.goodput() == null ? null : point.goodput().high()),
            column("goodput_limits", point -> limits.isEmpty() ? null : limits),
            column(
                "tool_goodput",
                point ->
                    point.toolGoodput() == null ? null : point.toolGoodput().requestsPerSecond()),
            column(
                "tool_goodput_limits",
                point -> point.toolGoodput() == null ? null : point.toolGoodput().limits()),
            column("cost_per_million_tokens", Point::costPerMillionTokens)));
    return columns;
  }

  private static Column column(String name, Function<Point, @Nullable Object> value) {
    return new Column(name, (curve, point) -> value.apply(point));
  }
}
