package dev.benchstream.cli.judge;

import dev.benchstream.analyze.compare.Report;
import dev.benchstream.schemas.Rejection;
import dev.benchstream.schemas.text.Text;
import java.util.Comparator;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A report as a comment on a pull request. */
final class MarkdownReport {
  private static final Pattern MARKUP = Pattern.compile("[\\\\`*_\\[\\]<>|~&$#!]");
  // Forges link these even when escaped: mentions, issue numbers, addresses, emoji.
  private static final Pattern AUTOLINK = Pattern.compile("(?i)@|[#!](?=\\d)|:(?=\\S)|www(?=\\.)");

  private MarkdownReport() {}

  static String of(Report report, List<Rejection> rejected) {
    StringBuilder text = new StringBuilder("## benchstream: " + escaped(report.verdict().word()));
    text.append(rejected.isEmpty() ? "\n" : ", but some input was rejected\n");
    report.points().stream()
        .sorted(Comparator.comparing(point -> point.verdict() != report.verdict()))
        .forEachOrdered(point -> append(text, point));
    Stream.concat(
            report.notes().stream(), rejected.stream().map(rejection -> "Rejected " + rejection))
        .forEachOrdered(note -> text.append("\n> ").append(escaped(note)).append('\n'));
    return text.toString();
  }

  private static void append(StringBuilder text, Report.Point point) {
    text.append("\n### ")
        .append(escaped(point.verdict().word() + ": " + point.series().name()))
        .append("\n\n");
    text.append(escaped(point.reason())).append('\n');
    Cells.remarks(point).forEach(remark -> text.append(escaped(remark)).append('\n'));
    if (!point.comparisons().isEmpty()) {
      text.append('\n');
      row(text, Cells.HEADINGS, heading -> heading.replace(">", ""));
      row(text, Cells.HEADINGS, heading -> heading.startsWith(">") ? "--:" : "---");
      point
          .comparisons()
          .forEach(comparison -> row(text, Cells.of(comparison), MarkdownReport::escaped));
    }
  }

  private static void row(StringBuilder text, List<String> cells, UnaryOperator<String> show) {
    text.append(cells.stream().map(show).collect(Collectors.joining(" | ", "| ", " |\n")));
  }

  private static String escaped(String text) {
    return AUTOLINK
        .matcher(MARKUP.matcher(Text.printable(text)).replaceAll("\\\\$0"))
        .replaceAll("$0&#8203;");
  }
}
