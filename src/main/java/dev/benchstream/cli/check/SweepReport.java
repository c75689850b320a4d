package dev.benchstream.cli.check;

import dev.benchstream.analyze.capacity.Curve;
import dev.benchstream.analyze.capacity.Point;
import dev.benchstream.analyze.capacity.SweepCurves;
import dev.benchstream.analyze.capacity.UserSpeed;
import dev.benchstream.analyze.policy.Slo;
import dev.benchstream.report.Document;
import dev.benchstream.report.Table;
import dev.benchstream.schemas.metric.Figure;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.metric.Stat;
import dev.benchstream.schemas.metric.UsualFigures;
import dev.benchstream.schemas.run.Validity;
import dev.benchstream.schemas.text.Text;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A sweep for a terminal: a table and an answer for each curve, then what cannot be plotted. */
final class SweepReport {
  private SweepReport() {}

  static Document of(SweepCurves sweep, Map<String, List<String>> filesByRun) {
    Document out = new Document();
    for (Curve curve : sweep.curves()) {
      out.heading(curve.name()).table(table(sweep, curve));
      toolLimits(out, curve);
      if (curve.capacity() != null) {
        out.line(curve.capacity().summary());
      }
    }
    if (!sweep.curves().isEmpty()) {
      out.paragraph("Times are in ms.");
    }
    if (!sweep.curves().isEmpty() && !sweep.goodputLimits().isEmpty()) {
      out.line(
          "Goodput is the req/s with "
              + sweep.goodputLimits().stream()
                  .map(Slo::toString)
                  .collect(Collectors.joining(" and "))
              + "; a range where only percentiles are known.");
    }
    if (sweep.perUserFrom() == UserSpeed.INTER_TOKEN_LATENCY) {
      out.line("Tokens/s/user is one over the mean ITL, since not every run reports it.");
    }
    sweep.unplotted().stream()
        .collect(
            Collectors.groupingBy(
                SweepCurves.Unplotted::reason, LinkedHashMap::new, Collectors.toList()))
        .forEach(
            (reason, runs) -> {
              String fate =
                  runs.get(0).validity() == Validity.VALID
                      ? "Not on the frontier, "
                      : "Left out as unsound, ";
              out.line(fate + reason);
              runs.forEach(run -> out.item(place(run, filesByRun)));
            });
    return out;
  }

  /** A server's run has no files. */
  static String place(SweepCurves.Unplotted run, Map<String, List<String>> filesByRun) {
    return RunsReport.place(filesByRun.getOrDefault(run.run(), List.of("run " + run.run())));
  }

  private static Table table(SweepCurves sweep, Curve curve) {
    List<Column> columns =
        new ArrayList<>(
            List.of(
                new Column(">" + curve.axis(), Point::load),
                new Column(">runs", point -> point.runs().size()),
                new Column(">tokens/s", Point::tokensPerSecond),
                new Column(">tokens/s/user", Point::tokensPerUser),
                new Column(">" + sweep.divisor().unit(), point -> point.tokensPer(sweep.divisor())),
                new Column("frontier", point -> standing(sweep, point)),
                figure(">req/s", new Figure(Metric.REQUEST_THROUGHPUT, Stat.AVG))));
    Set<Figure> latencies = new LinkedHashSet<>();
    UsualFigures.LATENCIES.forEach(metric -> latencies.addAll(shown(metric, curve)));
    sweep.slos().forEach(slo -> latencies.remove(slo.figure()));
    latencies.forEach(figure -> columns.add(figure(">" + figure.title(), figure)));
    columns.add(figure(">errors (%)", new Figure(Metric.REQUEST_ERROR_RATE, Stat.AVG)));
    if (curve.points().stream().anyMatch(point -> point.costPerMillionTokens() != null)) {
      columns.add(new Column(">cost/M tokens", Point::costPerMillionTokens));
    }
    if (curve.points().stream().anyMatch(point -> point.toolGoodput() != null)) {
      columns.add(
          new Column(
              ">tool's goodput",
              point ->
                  point.toolGoodput() == null ? null : point.toolGoodput().requestsPerSecond()));
    }
    sweep.slos().stream()
        .map(Slo::figure)
        .distinct()
        .forEach(
            figure ->
                columns.add(figure(">" + figure.title() + " (" + figure.unit() + ")", figure)));
    if (!sweep.slos().isEmpty()) {
      columns.add(
          new Column(
              "SLO",
              point -> point.meets() == null ? "unknown" : point.meets() ? "met" : "broken"));
    }
    if (!sweep.goodputLimits().isEmpty()) {
      columns.add(new Column(">goodput", Point::goodput));
    }
    return Table.of(
        columns.stream().map(Column::heading).toList(),
        curve.points().stream()
            .map(point -> columns.stream().map(column -> column.cell.apply(point)).toList())
            .toList());
  }

  private record Column(String heading, Function<Point, @Nullable Object> cell) {}

  private static Column figure(String heading, Figure figure) {
    return new Column(heading, point -> point.figures().get(figure.toString()));
  }

  /** Its middle and its tail, in the statistics that this curve's tool reports. */
  private static List<Figure> shown(Metric metric, Curve curve) {
    return Stream.of(List.of(Stat.P50, Stat.AVG), List.of(Stat.P99, Stat.P95, Stat.P90))
        .map(
            stats ->
                stats.stream()
                    .map(stat -> new Figure(metric, stat))
                    .filter(
                        figure ->
                            curve.points().stream()
                                .anyMatch(point -> point.figures().containsKey(figure.toString())))
                    .findFirst()
                    .orElse(new Figure(metric, stats.get(0))))
        .toList();
  }

  private static void toolLimits(Document out, Curve curve) {
    Map<String, List<String>> loads = new LinkedHashMap<>();
    for (Point point : curve.points()) {
      if (point.toolGoodput() != null) {
        loads
            .computeIfAbsent(
                Objects.requireNonNullElse(
                    point.toolGoodput().limits(), "limits that it did not record"),
                limits -> new ArrayList<>())
            .add(Text.exact(point.load()));
      }
    }
    loads.forEach(
        (limits, at) ->
            out.line(
                "The tool's goodput"
                    + (loads.size() == 1 ? "" : " at " + String.join(", ", at))
                    + " is for "
                    + limits
                    + "."));
  }

  private static @Nullable String standing(SweepCurves sweep, Point point) {
    if (point.frontier()) {
      return point.leading() ? "yes" : "of this curve";
    }
    return point.tokensPerUser() == null || point.tokensPer(sweep.divisor()) == null ? null : "no";
  }
}
