package dev.benchstream.analyze.watch;

import dev.benchstream.analyze.detect.Robust;
import dev.benchstream.schemas.metric.Figure;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.metric.Stat;
import dev.benchstream.schemas.run.Finding;
import dev.benchstream.schemas.run.RequestCounts;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.verdict.Comparison;
import dev.benchstream.schemas.verdict.Ruling;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Holds an error rate against the budget, or against a baseline that is itself over budget. */
public record ErrorBudget(double percent) {
  private static final Figure RATE = new Figure(Metric.REQUEST_ERROR_RATE, Stat.AVG);
  private static final double DEVIATIONS = 3;
  private static final long ASSUMED_REQUESTS = 1000;

  /** In percent; null when unknown. */
  public static @Nullable Double rate(Run run) {
    Double rate = run.value(RATE);
    if (rate == null
        && run.findings().stream().anyMatch(finding -> finding.code().equals(Finding.ALL_FAILED))) {
      return 100.0;
    }
    return rate != null && rate >= 0 ? rate : null;
  }

  /** The runs' mean rate against the baseline's median; empty when the runs have no known rate. */
  public Optional<Comparison> hold(List<Run> runs, List<Run> baseline) {
    List<Double> rates = rates(runs);
    if (rates.isEmpty()) {
      return Optional.empty();
    }
    double rate = rates.stream().mapToDouble(Double::doubleValue).sum() / rates.size();
    List<Double> known = rates(baseline);
    double usual = known.isEmpty() ? 0 : Robust.median(known);
    double limit = usual <= percent ? percent : usual + DEVIATIONS * noise(usual, known, runs);
    Comparison.Direction direction =
        rate > usual ? Comparison.Direction.WORSE : Comparison.Direction.BETTER;
    return Optional.of(
        new Comparison(
            RATE,
            "%",
            rate,
            known.isEmpty() ? null : usual,
            usual > 0 ? 100 * (rate - usual) / usual : null,
            null,
            limit,
            rate == usual ? Comparison.Direction.SAME : direction,
            rate > limit ? Ruling.REGRESSION : Ruling.PASS));
  }

  private static List<Double> rates(List<Run> runs) {
    return runs.stream().map(ErrorBudget::rate).filter(Objects::nonNull).toList();
  }

  // At least what chance alone gives; more if the baseline has varied more.
  private static double noise(double usual, List<Double> baseline, List<Run> runs) {
    long requests = runs.stream().mapToLong(ErrorBudget::attempts).sum();
    double chance =
        Math.sqrt(
            Math.max(0, usual * (100 - usual))
                * (1.0 + (double) runs.size() / baseline.size())
                / requests);
    return Math.max(
        chance, Robust.spread(baseline.stream().mapToDouble(rate -> rate - usual).toArray()));
  }

  private static long attempts(Run run) {
    RequestCounts counts = run.requests();
    return counts.ok() == null || counts.failed() == null
        ? ASSUMED_REQUESTS
        : Math.max(1, counts.ok() + counts.failed());
  }
}
