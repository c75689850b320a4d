package dev.benchstream.analyze.watch;

import static dev.benchstream.analyze.detect.Tuning.HISTORY;

import dev.benchstream.analyze.detect.Robust;
import dev.benchstream.analyze.policy.Rules;
import dev.benchstream.analyze.policy.Slo;
import dev.benchstream.analyze.series.SeriesKeys;
import dev.benchstream.schemas.metric.Distribution;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.metric.Stat;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.verdict.Series;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Clauses on why something cannot be judged. "Cannot tell" must never read as "pass". */
public final class CannotTell {
  private static final double LENGTH_RATIO = 1.25;
  private static final double LEAST_PROMPT_RATIO = 1.1;
  private static final double PROMPT_SPREADS = 4;
  static final int RECENT_RUNS = 9;

  private CannotTell() {}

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

  /** Null unless prompts or replies differ so much in length that speeds mean different things. */
  public static @Nullable String ofLengths(List<Run> baseline, List<Run> runs) {
    List<Run> recent = Robust.last(RECENT_RUNS, baseline);
    String prompts =
        ofLength("prompts", Metric.INPUT_SEQUENCE_LENGTH, recent, runs, promptRatio(recent));
    return prompts != null
        ? prompts
        : ofLength("replies", Metric.OUTPUT_SEQUENCE_LENGTH, recent, runs, LENGTH_RATIO);
  }

  private static @Nullable String ofLength(
      String what, Metric metric, List<Run> baseline, List<Run> runs, double ratio) {
    // NaN when unknown, which fails the comparison.
    double usual = Robust.median(means(metric, baseline));
    double length = Robust.median(means(metric, runs));
    return Math.max(usual, length) > ratio * Math.min(usual, length)
        ? what
            + " average "
            + Text.number(length)
            + " tokens against the baseline's "
            + Text.number(usual)
            + ", so the work was not the same"
        : null;
  }

  // Prompts that are drawn afresh for each run differ in their mean by chance.
  private static double promptRatio(List<Run> baseline) {
    double[] means = means(Metric.INPUT_SEQUENCE_LENGTH, baseline);
    double usual = Robust.median(means);
    double spread = 0;
    if (means.length >= HISTORY.warmUp()) {
      spread = Robust.spread(Arrays.stream(means).map(mean -> mean - usual).toArray());
    } else if (means.length > 0) {
      Distribution prompts =
          baseline.get(baseline.size() - 1).metrics().get(Metric.INPUT_SEQUENCE_LENGTH.word());
      if (prompts != null && prompts.std() != null && prompts.count() != null) {
        spread = prompts.std() * Math.sqrt(2.0 / Math.max(1, prompts.count()));
      }
    }
    return Math.max(LEAST_PROMPT_RATIO, 1 + PROMPT_SPREADS * spread / usual);
  }

  private static double[] means(Metric metric, List<Run> runs) {
    return runs.stream()
        .map(run -> run.value(metric, Stat.AVG))
        .filter(Objects::nonNull)
        .mapToDouble(Double::doubleValue)
        .toArray();
  }

  static String ofHistory(int soundBuilds, Run run, ErrorBudget budget) {
    Double rate = ErrorBudget.rate(run);
    String history =
        soundBuilds < HISTORY.warmUp()
            ? "a baseline needs "
                + HISTORY.warmUp()
                + " earlier sound runs, and the series has "
                + soundBuilds
            : "the run has no usable figure in common with " + HISTORY.warmUp() + " earlier runs";
    return rate == null || rate <= budget.percent()
        ? history
        : history
            + "; its error rate of "
            + Text.percent(rate)
            + " is over the budget of "
            + Text.percent(budget.percent());
  }
}
