package dev.benchstream.cli.judge;

import dev.benchstream.analyze.compare.ComparisonReport;
import dev.benchstream.analyze.link.Link;
import dev.benchstream.report.Cells;
import dev.benchstream.report.Table;
import dev.benchstream.schemas.text.Text;
import java.io.PrintWriter;
import java.util.Locale;

/** A report for a terminal or a CI log. */
final class TextReport {
  private TextReport() {}

  static void print(PrintWriter out, ComparisonReport report) {
    for (ComparisonReport.Point point : report.points()) {
      out.println(Text.printable(point.verdict().word() + ": " + point.series().name()));
      printDetails(out, point);
      out.println();
    }
    report.missing().forEach(point -> out.println(Text.printable(Cells.missing(point))));
    if (report.overall() != null && report.points().size() > 1) {
      out.println(Cells.overall(report.overall()));
    }
    Cells.baseline(report).map(Text::printable).ifPresent(out::println);
    Link.brief(report.links()).forEach(link -> out.println(Text.printable(link.line())));
    out.println("Verdict: " + report.verdict().word());
  }

  static void printDetails(PrintWriter out, ComparisonReport.Point point) {
    out.println(Text.printable(point.reason()));
    Cells.remarks(point).forEach(remark -> out.println(Text.printable(remark)));
    if (!point.comparisons().isEmpty()) {
      Table table =
          new Table(
              Cells.HEADINGS.stream()
                  .map(heading -> heading.toUpperCase(Locale.ROOT))
                  .toArray(String[]::new));
      point.comparisons().forEach(comparison -> table.row(Cells.of(comparison).toArray()));
      out.println();
      table.print(out);
    }
  }
}
