package dev.benchstream.report;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.analyze.clue.Symptoms;
import dev.benchstream.analyze.compare.ComparisonReport;
import dev.benchstream.analyze.compare.Overall;
import dev.benchstream.analyze.detect.Wording;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.verdict.Comparison;
import dev.benchstream.schemas.verdict.Ruling;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * A comparison of stored runs: the overall change, and then every workload by what became of it.
 */
public final class SignOff {
  private static final List<String> MOVED =
      List.of(
          "Workload", "Cluster", "Metric", ">Baseline", ">Candidate", "Unit", "Change", ">Noise");

  private static final int MOST_UNCHANGED = 30;

  private SignOff() {}

  /** {@code answer} is the server's, which also says what the two sides are. */
  public static Document of(ComparisonReport report, JsonNode answer) {
    JsonNode baseline = answer.path("baseline");
    JsonNode candidate = answer.path("candidate");
    Document document =
        new Document(report.links())
            .title(
                candidate.path("selection").asText()
                    + " against "
                    + baseline.path("selection").asText()
                    + ": "
                    + report.verdict().word());
    Overall overall = report.overall();
    document.paragraph(
        overall == null ? "No workload's speed could be compared." : Cells.overall(overall));
    if (!report.missing().isEmpty()) {
      document.line(
          "The candidate lacks "
              + Text.count(report.missing().size(), "workload")
              + " of the baseline.");
    }

    document.table(
        "Runs",
        List.of("Side", "Selection", ">Runs", ">Series", "From", "To"),
        List.of(side("Baseline", baseline), side("Candidate", candidate)));
    document.links(report.links());
    moved(document, "Losses", report, Ruling.REGRESSION);
    moved(document, "Possible losses, which more runs would settle", report, Ruling.SUSPECT);
    document.table(
        "Clues and slices",
        List.of("Workload", "Cluster", "What"),
        report.points().stream()
            .flatMap(
                point ->
                    new Symptoms(point.clues(), point.slices())
                        .lines(Integer.MAX_VALUE).stream()
                            .map(
                                line ->
                                    List.of(point.series().name(), point.series().cluster(), line)))
            .toList());
    moved(document, "Gains", report, Ruling.IMPROVED);
    document.table(
        counted("Missing from the candidate", report.missing().size()),
        List.of("Workload", "Cluster"),
        report.missing().stream()
            .map(
                point ->
                    List.of(point.name(), point.series() == null ? "-" : point.series().cluster()))
            .toList());
    List<List<String>> unjudged =
        report.points().stream()
            .filter(
                point ->
                    Set.of(Ruling.INVALID, Ruling.INCOMPLETE, Ruling.NO_BASELINE)
                        .contains(point.verdict()))
            .map(
                point ->
                    List.of(
                        point.series().name(),
                        point.series().cluster(),
                        point.verdict().word(),
                        point.reason()))
            .toList();
    document.table(
        counted("Not judged", unjudged.size()),
        List.of("Workload", "Cluster", "Verdict", "Why"),
        unjudged);
    if (report.points().size() == 1) {
      document.table(
          "Every figure",
          Cells.HEADINGS,
          report.points().get(0).comparisons().stream().map(Cells::of).toList());
    } else if (overall != null) {
      document.table(
          "Mean change of each figure",
          List.of("Metric", ">Change", "95% interval", "Direction", ">Workloads"),
          overall.figures().stream().map(SignOff::figure).toList());
    }
    document.table(
        "Cost per million output tokens",
        List.of("Workload", "Cluster", ">Baseline", ">Candidate", ">Change"),
        report.points().stream()
            .flatMap(
                point ->
                    Stream.ofNullable(point.costPerMillionTokens())
                        .map(
                            cost ->
                                Stream.concat(
                                        Stream.of(point.series().name(), point.series().cluster()),
                                        Cells.of(cost).stream())
                                    .toList()))
            .toList());
    long unchanged =
        report.points().stream().filter(point -> point.verdict() == Ruling.PASS).count();
    if (unchanged <= MOST_UNCHANGED) {
      moved(document, "Unchanged", report, Ruling.PASS);
    } else {
      document.paragraph(
          unchanged + " workloads show no change beyond noise; the JSON report lists them.");
    }
    report.notes().forEach(document::paragraph);
    document.paragraph("Verdict: " + report.verdict().word());
    return document;
  }

  private static List<String> side(String name, JsonNode side) {
    UnaryOperator<String> time =
        field ->
            Instant.parse(side.path(field).asText()).truncatedTo(ChronoUnit.SECONDS).toString();
    return List.of(
        name,
        side.path("selection").asText(),
        side.path("runs").asText(),
        side.path("series").asText(),
        time.apply("from"),
        time.apply("to"));
  }

  private static List<String> figure(Overall.OfFigure figure) {
    Overall.Mean mean = figure.change();
    return List.of(
        figure.metric().title(),
        Cells.signed(mean.changePercent()),
        Cells.interval(mean),
        mean.direction() == Comparison.Direction.SAME ? "within noise" : mean.direction().word(),
        Integer.toString(mean.points()));
  }

  /** Each point with the figure that decided it, the largest change first. */
  private static void moved(
      Document document, String title, ComparisonReport report, Ruling verdict) {
    List<List<String>> rows =
        report.points().stream()
            .filter(point -> point.verdict() == verdict && !point.comparisons().isEmpty())
            .sorted(
                Comparator.comparingDouble(
                    point ->
                        verdict == Ruling.PASS
                            ? 0
                            : -Wording.sizePercent(point.comparisons().get(0))))
            .map(SignOff::row)
            .toList();
    document.table(counted(title, rows.size()), MOVED, rows);
  }

  private static List<String> row(ComparisonReport.Point point) {
    Comparison figure = point.comparisons().get(0);
    List<String> cells = new ArrayList<>(List.of(point.series().name(), point.series().cluster()));
    cells.addAll(Cells.of(figure).subList(0, MOVED.size() - cells.size()));
    if (figure.limit() != null) {
      cells.set(MOVED.indexOf("Change"), "limit " + Text.number(figure.limit()));
    }
    return cells;
  }

  private static String counted(String title, int count) {
    return title + " (" + count + ")";
  }
}
