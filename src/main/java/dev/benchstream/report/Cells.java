package dev.benchstream.report;

import dev.benchstream.analyze.capacity.CostChange;
import dev.benchstream.analyze.clue.Symptoms;
import dev.benchstream.analyze.compare.ComparisonReport;
import dev.benchstream.analyze.compare.MissingPoint;
import dev.benchstream.analyze.compare.Overall;
import dev.benchstream.schemas.metric.Figure;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.verdict.Comparison;
import dev.benchstream.schemas.verdict.Difference;
import dev.benchstream.schemas.verdict.Ruling;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What every form of a report says about a point, as plain text that has yet to be escaped. */
public final class Cells {
  /** A heading that starts with {@code >} is that of a right-aligned column. */
  public static final List<String> HEADINGS =
      List.of("Metric", ">Baseline", ">Candidate", "Unit", "Change", ">Noise", ">Limit", "Verdict");

  private Cells() {}

  public static List<String> of(Comparison c) {
    return List.of(
        c.metric().title(),
        number(c.baseline()),
        number(c.value()),
        c.unit(),
        change(c),
        c.noisePercent() == null ? "-" : Text.percent(c.noisePercent()),
        number(c.limit()),
        c.ruling().word());
  }

  /** Before, after, and the change. */
  public static List<String> of(CostChange cost) {
    return List.of(
        number(cost.before()),
        number(cost.after()),
        cost.changePercent() == null ? "-" : signed(cost.changePercent()));
  }

  private static String number(@Nullable Double value) {
    return value == null ? "-" : Text.number(value);
  }

  private static String change(Comparison c) {
    if (c.baseline() == null) {
      return "-";
    }
    return c.changePercent() == null || c.direction() == Comparison.Direction.SAME
        ? c.direction().word()
        : Text.percent(Math.abs(c.changePercent())) + " " + c.direction().word();
  }

  /** The sentences that follow a point's reason. */
  public static List<String> remarks(ComparisonReport.Point point) {
    List<String> remarks = new ArrayList<>();
    if (point.verdict() == Ruling.SUSPECT) {
      remarks.add(
          point.moreRuns() == null
              ? "A loss this close to the noise would take many more runs to settle."
              : Text.count(point.moreRuns(), "more run") + " like this would settle it.");
    }
    if (!point.baselineRuns().isEmpty()) {
      remarks.add(
          "Held "
              + Text.count(point.runs().size(), "run")
              + " against "
              + point.baselineRuns().size()
              + ".");
    }
    if (point.costPerMillionTokens() != null) {
      remarks.add("Cost: " + point.costPerMillionTokens() + ".");
    }
    new Symptoms(point.clues(), point.slices())
        .describe((title, text) -> remarks.add(title + ": " + text + "."));
    if (!point.changes().isEmpty()) {
      remarks.add("Differences: " + joined(point.changes(), Difference::toString) + ".");
    }
    if (!point.notCompared().isEmpty()) {
      remarks.add(
          "Not compared, as the two tools define them differently: "
              + joined(point.notCompared(), Figure::title)
              + ".");
    }
    return remarks;
  }

  /** A sentence on the baseline's commits; empty if its runs name none. */
  public static Optional<String> baseline(ComparisonReport report) {
    List<String> commits = report.baselineCommits();
    return commits.stream()
        .findFirst()
        .map(
            first ->
                "The baseline ends with commit "
                    + first
                    + (commits.size() == 1
                        ? "."
                        : ", and for some points with "
                            + Text.count(commits.size() - 1, "other")
                            + "."));
  }

  /** One sentence on all the points together. */
  public static String overall(Overall overall) {
    Overall.Mean speed = overall.speed();
    return "Overall speed "
        + signed(speed.changePercent())
        + " (95% interval "
        + interval(speed)
        + ") over "
        + Text.count(speed.points(), "workload")
        + ": "
        + switch (speed.direction()) {
          case BETTER -> "faster.";
          case WORSE -> "slower.";
          case SAME -> "within noise.";
        };
  }

  public static String interval(Overall.Mean mean) {
    return signed(mean.lowPercent()) + " to " + signed(mean.highPercent());
  }

  public static String signed(double percent) {
    return Text.format("%+.1f%%", Math.abs(percent) < 0.05 ? 0 : percent);
  }

  /** A sentence on a point that the candidate lacks. */
  public static String missing(MissingPoint point) {
    return point.attempt() == null
        ? "Missing: " + point.name() + "."
        : "Incomplete: "
            + point.name()
            + " was tried and left no result ("
            + point.attempt()
            + ").";
  }

  public static <T> String joined(List<T> items, Function<T, String> show) {
    return items.stream().map(show).collect(Collectors.joining("; "));
  }
}
