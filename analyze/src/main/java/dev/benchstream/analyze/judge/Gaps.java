package dev.benchstream.analyze.judge;

import dev.benchstream.analyze.detect.Detector;
import dev.benchstream.analyze.detect.Robust;
import dev.benchstream.analyze.policy.Rules;
import dev.benchstream.analyze.policy.Slo;
import dev.benchstream.analyze.series.SeriesKeys;
import dev.benchstream.schemas.Metric;
import dev.benchstream.schemas.Run;
import dev.benchstream.schemas.Series;
import dev.benchstream.schemas.Stat;
import dev.benchstream.schemas.text.Text;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Clauses on why something cannot be judged. "Cannot tell" must never read as "pass". */
public final class Gaps {
  private static final double LENGTH_RATIO = 1.25;
  private static final int RECENT_RUNS = 9;

  private Gaps() {}

  /** Null when the series is described well enough to be judged. */
  public static @Nullable String ofIdentity(Series series) {
    List<String> missing = SeriesKeys.missingFields(series);
    return missing.isEmpty()
        ? null
        : "the run's "
            + String.join(" and ", missing)
            + (missing.size() == 1 ? " is" : " are")
            + " unknown, so no other run is known to be like it; give "
            + missing.stream()
                .map(field -> field.equals("load") ? "--concurrency" : "--model")
                .collect(Collectors.joining(" and "));
  }

  /** Null when the runs have every figure that the rules name. */
  public static @Nullable String ofFigures(Rules rules, List<Run> runs) {
    return Stream.concat(rules.slos().stream().map(Slo::figure), rules.metrics().stream())
        .filter(figure -> runs.stream().allMatch(run -> run.value(figure) == null))
        .findFirst()
        .map(figure -> "the policy asks for " + figure + ", which the run does not have")
        .orElse(null);
  }

  /** Null unless the replies' length differs so much that speeds mean different things. */
  public static @Nullable String ofLengths(List<Run> baseline, List<Run> runs) {
    double usual = outputLength(Robust.last(RECENT_RUNS, baseline));
    double length = outputLength(runs);
    return Math.max(usual, length) > LENGTH_RATIO * Math.min(usual, length)
        ? "replies average "
            + Text.number(length)
            + " tokens against the baseline's "
            + Text.number(usual)
            + ", so the work was not the same"
        : null;
  }

  // NaN when unknown, which fails every comparison.
  private static double outputLength(List<Run> runs) {
    return Robust.median(
        runs.stream()
            .map(run -> run.value(Metric.OUTPUT_SEQUENCE_LENGTH, Stat.AVG))
            .filter(Objects::nonNull)
            .toList());
  }

  static String ofHistory(int soundRuns, Run run, ErrorBudget budget) {
    Double rate = ErrorBudget.rate(run);
    String history =
        soundRuns < Detector.WARM_UP_RUNS
            ? "a baseline needs "
                + Detector.WARM_UP_RUNS
                + " earlier sound runs, and the series has "
                + soundRuns
            : "the run has no usable figure in common with "
                + Detector.WARM_UP_RUNS
                + " earlier runs";
    return rate == null || rate <= budget.percent()
        ? history
        : history
            + "; its error rate of "
            + Text.percent(rate)
            + " is over the budget of "
            + Text.percent(budget.percent());
  }
}
