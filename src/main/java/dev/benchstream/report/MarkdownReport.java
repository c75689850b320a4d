package dev.benchstream.report;

import static dev.benchstream.schemas.text.Markdown.escaped;

import dev.benchstream.analyze.compare.ComparisonReport;
import dev.benchstream.analyze.detect.Wording;
import dev.benchstream.analyze.link.Link;
import dev.benchstream.schemas.event.Rejection;
import dev.benchstream.schemas.text.Markdown;
import dev.benchstream.schemas.verdict.Ruling;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A report as a comment on a pull request: the verdict and the worst points, and the rest folded.
 */
public final class MarkdownReport {
  private static final int MOST_LEADING = 5;

  /** GitHub refuses a comment of more than 65,536 characters. */
  private static final int MOST_CHARACTERS = 55_000;

  private static final Comparator<ComparisonReport.Point> WORST_FIRST =
      Comparator.<ComparisonReport.Point, Ruling>comparing(
              ComparisonReport.Point::verdict,
              (one, other) -> one == other ? 0 : Ruling.worst(List.of(one, other)) == one ? -1 : 1)
          .thenComparingDouble(
              point ->
                  point.comparisons().isEmpty()
                      ? 0
                      : -Wording.sizePercent(point.comparisons().get(0)));

  private MarkdownReport() {}

  public static String of(ComparisonReport report, List<Rejection> rejected) {
    StringBuilder text = new StringBuilder("## benchstream: " + escaped(report.verdict().word()));
    text.append(rejected.isEmpty() ? "\n" : ", but some input was rejected\n");
    if (!report.links().isEmpty()) {
      text.append('\n').append(Link.markdown(report.links())).append('\n');
    }
    report.mislabelled().stream()
        .limit(MOST_LEADING)
        .forEach(why -> text.append("\n**Not judged.** ").append(escaped(why)).append('\n'));
    Cells.baseline(report).ifPresent(line -> text.append('\n').append(escaped(line)).append('\n'));
    List<ComparisonReport.Point> points = report.points().stream().sorted(WORST_FIRST).toList();
    if (points.size() > 1) {
      lead(text, points);
    }
    List<String> notes =
        Stream.concat(
                report.missing().stream().map(Cells::missing),
                rejected.stream().map(rejection -> "Rejected " + rejection))
            .toList();
    notes.stream()
        .limit(4 * MOST_LEADING)
        .forEachOrdered(note -> text.append("\n> ").append(escaped(note)).append('\n'));
    if (notes.size() > 4 * MOST_LEADING) {
      text.append("\n> And ").append(notes.size() - 4 * MOST_LEADING).append(" more.\n");
    }
    if (points.size() == 1) {
      append(text, points.get(0));
    } else if (!points.isEmpty()) {
      fold(text, points);
    }
    return text.toString();
  }

  private static void lead(StringBuilder text, List<ComparisonReport.Point> points) {
    Map<Ruling, Long> counts =
        points.stream()
            .collect(
                Collectors.groupingBy(
                    ComparisonReport.Point::verdict, LinkedHashMap::new, Collectors.counting()));
    text.append('\n')
        .append(
            escaped(
                points.size()
                    + " points: "
                    + Cells.joined(
                        List.copyOf(counts.entrySet()), n -> n.getValue() + " " + n.getKey().word())
                    + "."))
        .append('\n');
    List<ComparisonReport.Point> worst =
        points.stream()
            .filter(point -> point.verdict() != Ruling.PASS)
            .limit(MOST_LEADING)
            .toList();
    if (!worst.isEmpty()) {
      text.append('\n')
          .append(
              Markdown.table(
                  List.of("Verdict", "Point", "Why"),
                  worst.stream()
                      .map(
                          point ->
                              List.of(
                                  point.verdict().word(), point.series().name(), point.reason()))
                      .toList()));
    }
  }

  private static void fold(StringBuilder text, List<ComparisonReport.Point> points) {
    text.append("\n<details><summary>All ").append(points.size()).append(" points</summary>\n");
    int shown = 0;
    while (shown < points.size() && text.length() < MOST_CHARACTERS) {
      append(text, points.get(shown++));
    }
    if (shown < points.size()) {
      text.append("\nThe other ")
          .append(points.size() - shown)
          .append(" do not fit into a comment.\n");
    }
    text.append("\n</details>\n");
  }

  private static void append(StringBuilder text, ComparisonReport.Point point) {
    text.append("\n### ")
        .append(escaped(point.verdict().word() + ": " + point.series().name()))
        .append("\n\n");
    text.append(escaped(point.reason())).append('\n');
    Cells.remarks(point).forEach(remark -> text.append(escaped(remark)).append('\n'));
    if (!point.comparisons().isEmpty()) {
      text.append('\n')
          .append(
              Markdown.table(Cells.HEADINGS, point.comparisons().stream().map(Cells::of).toList()));
    }
  }
}
