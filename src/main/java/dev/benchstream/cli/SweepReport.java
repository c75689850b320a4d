package dev.benchstream.cli;

import static java.util.Objects.requireNonNull;

import dev.benchstream.analyze.capacity.Curve;
import dev.benchstream.analyze.capacity.Point;
import dev.benchstream.analyze.capacity.Sweep;
import dev.benchstream.analyze.capacity.UserSpeed;
import dev.benchstream.schemas.Validity;
import dev.benchstream.schemas.text.Text;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A sweep for a terminal: a table and an answer for each curve, then what cannot be plotted. */
final class SweepReport {
  private SweepReport() {}

  static void print(PrintWriter out, Sweep sweep, Map<String, List<String>> filesByRun) {
    for (Curve curve : sweep.curves()) {
      out.println(Text.printable(curve.name()));
      table(sweep, curve).print(out);
      if (curve.capacity() != null) {
        out.println(curve.capacity().summary());
      }
      out.println();
    }
    if (sweep.perUserFrom() == UserSpeed.INTER_TOKEN_LATENCY) {
      out.println("Tokens/s/user is one over the mean ITL, since not every run reports it.");
    }
    sweep.unplotted().stream()
        .collect(
            Collectors.groupingBy(Sweep.Unplotted::reason, LinkedHashMap::new, Collectors.toList()))
        .forEach(
            (reason, runs) -> {
              String fate =
                  runs.get(0).validity() == Validity.VALID
                      ? "Not on the frontier, "
                      : "Left out as unsound, ";
              out.println(Text.printable(fate + reason));
              runs.forEach(
                  run ->
                      out.println(
                          "  "
                              + Text.printable(
                                  RunsReport.place(requireNonNull(filesByRun.get(run.run()))))));
            });
  }

  private static Table table(Sweep sweep, Curve curve) {
    List<String> headings =
        new ArrayList<>(
            List.of(
                ">" + curve.axis(),
                ">runs",
                ">tokens/s",
                ">tokens/s/user",
                ">" + sweep.divisor().unit(),
                "frontier"));
    sweep
        .slos()
        .forEach(
            slo -> headings.add(">" + slo.figure().title() + " (" + slo.figure().unit() + ")"));
    if (!sweep.slos().isEmpty()) {
      headings.add("SLO");
    }
    Table table =
        new Table(
            headings.stream()
                .map(heading -> heading.toUpperCase(Locale.ROOT))
                .toArray(String[]::new));
    for (Point point : curve.points()) {
      List<@Nullable Object> cells =
          new ArrayList<>(
              Arrays.asList(
                  point.load(),
                  point.runs().size(),
                  point.tokensPerSecond(),
                  point.tokensPerUser(),
                  point.tokensPer(sweep.divisor()),
                  standing(sweep, point)));
      point.checks().stream().limit(sweep.slos().size()).forEach(check -> cells.add(check.value()));
      if (!sweep.slos().isEmpty()) {
        cells.add(point.meets() == null ? "unknown" : point.meets() ? "met" : "broken");
      }
      table.row(cells.toArray());
    }
    return table;
  }

  private static @Nullable String standing(Sweep sweep, Point point) {
    if (point.frontier()) {
      return point.leading() ? "yes" : "of this curve";
    }
    return point.tokensPerUser() == null || point.tokensPer(sweep.divisor()) == null ? null : "no";
  }
}
