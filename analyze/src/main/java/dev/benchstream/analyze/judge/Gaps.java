package dev.benchstream.analyze.judge;

import dev.benchstream.analyze.detect.Detector;
import dev.benchstream.analyze.policy.Rules;
import dev.benchstream.analyze.policy.Slo;
import dev.benchstream.analyze.series.SeriesKeys;
import dev.benchstream.schemas.Run;
import dev.benchstream.schemas.Series;
import dev.benchstream.schemas.text.Text;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Clauses on why something cannot be judged. "Cannot tell" must never read as "pass". */
public final class Gaps {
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
