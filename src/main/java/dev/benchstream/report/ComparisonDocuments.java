package dev.benchstream.report;

import dev.benchstream.analyze.compare.ComparisonReport;
import dev.benchstream.analyze.detect.Wording;
import dev.benchstream.schemas.event.Rejection;
import dev.benchstream.schemas.verdict.Ruling;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The answer of {@code compare} or {@code gate} on files, for a log and for a pull request. */
public final class ComparisonDocuments {
  private static final int MOST_LEADING = 5;
  private static final int MOST_NOTES = 20;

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

  private ComparisonDocuments() {}

  /** Every point, with the verdict last, where a log ends. */
  public static Document forLog(ComparisonReport report) {
    Document document = new Document();
    report.points().forEach(point -> document.include(details(point)));
    report.missing().forEach(point -> document.paragraph(Cells.missing(point)));
    if (report.overall() != null && report.points().size() > 1) {
      document.paragraph(Cells.overall(report.overall()));
    }
    Cells.baseline(report).ifPresent(document::paragraph);
    return document.links(report.links()).paragraph("Verdict: " + report.verdict().word());
  }

  /** The verdict and the worst points, and the rest folded. */
  public static Document forPullRequest(ComparisonReport report, List<Rejection> rejected) {
    Document document =
        new Document()
            .title(
                "benchstream: "
                    + report.verdict().word()
                    + (rejected.isEmpty() ? "" : ", but some input was rejected"))
            .links(report.links());
    report.mislabelled().stream()
        .limit(MOST_LEADING)
        .forEach(why -> document.paragraph("Not judged. " + why));
    Cells.baseline(report).ifPresent(document::paragraph);
    List<ComparisonReport.Point> points = report.points().stream().sorted(WORST_FIRST).toList();
    if (points.size() > 1) {
      lead(document, points);
    }
    List<String> notes =
        Stream.concat(
                report.missing().stream().map(Cells::missing),
                rejected.stream().map(rejection -> "Rejected " + rejection))
            .toList();
    notes.stream().limit(MOST_NOTES).forEachOrdered(document::paragraph);
    if (notes.size() > MOST_NOTES) {
      document.paragraph("And " + (notes.size() - MOST_NOTES) + " more.");
    }
    if (points.size() > 1) {
      return document.fold(
          "All " + points.size() + " points",
          fitting(points, MOST_CHARACTERS - document.markdown().length()));
    }
    points.forEach(point -> document.include(details(point)));
    return document;
  }

  private static void lead(Document document, List<ComparisonReport.Point> points) {
    Map<Ruling, Long> counts =
        points.stream()
            .collect(
                Collectors.groupingBy(
                    ComparisonReport.Point::verdict, LinkedHashMap::new, Collectors.counting()));
    Table worst = new Table("Verdict", "Point", "Why");
    points.stream()
        .filter(point -> point.verdict() != Ruling.PASS)
        .limit(MOST_LEADING)
        .forEach(point -> worst.row(point.verdict(), point.series().name(), point.reason()));
    document
        .paragraph(
            points.size()
                + " points: "
                + Cells.joined(
                    List.copyOf(counts.entrySet()), n -> n.getValue() + " " + n.getKey().word())
                + ".")
        .table(worst);
  }

  private static Document fitting(List<ComparisonReport.Point> points, int characters) {
    Document all = new Document();
    int shown = 0;
    for (int left = characters; shown < points.size() && left > 0; shown++) {
      Document one = details(points.get(shown));
      left -= one.markdown().length();
      all.include(one);
    }
    return shown == points.size()
        ? all
        : all.paragraph("The other " + (points.size() - shown) + " do not fit into a comment.");
  }

  private static Document details(ComparisonReport.Point point) {
    Document document =
        new Document().heading(point.verdict().word() + ": " + point.series().name());
    document.line(point.reason());
    Cells.remarks(point).forEach(document::line);
    return document.table(
        Table.of(Cells.HEADINGS, point.comparisons().stream().map(Cells::of).toList()));
  }
}
