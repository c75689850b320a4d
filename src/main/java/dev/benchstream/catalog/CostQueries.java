package dev.benchstream.catalog;

import static java.util.Objects.requireNonNull;

import dev.benchstream.analyze.capacity.CostChange;
import dev.benchstream.analyze.capacity.SweepCost;
import dev.benchstream.analyze.capacity.SweepCurves;
import dev.benchstream.analyze.capacity.TokenCost;
import dev.benchstream.analyze.policy.Policy;
import dev.benchstream.analyze.problem.ProblemCost;
import dev.benchstream.analyze.series.SeriesKeys;
import dev.benchstream.analyze.series.Sweeps;
import dev.benchstream.schemas.problem.Loss;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.verdict.Series;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What stored runs cost, at the policy's prices. Without any, nothing is read. */
public record CostQueries(RunQueries runs, Policy policy) {
  /** Their median stands for a series, since one run may have met a sick node. */
  private static final int RUNS = 3;

  public @Nullable ProblemCost of(List<Loss> losses) {
    return ProblemCost.of(
        losses.stream().filter(loss -> isPriced(loss.series())).toList(),
        loss ->
            runs.withoutProfile(loss.firstBad().run())
                .map(stored -> stored.run().labels())
                .orElse(Map.of()),
        policy.gpuHourCost());
  }

  /** One for each curve of these series: now, against the last runs before a time. */
  public List<SweepCost> ofSweeps(List<Series> series, Instant before) {
    return series.stream()
        .filter(this::isPriced)
        .sorted(SeriesKeys.ORDER)
        .collect(Collectors.groupingBy(Sweeps::curveOf, LinkedHashMap::new, Collectors.toList()))
        .values()
        .stream()
        .flatMap(curve -> ofCurve(curve, before).stream())
        .toList();
  }

  // Each side has its own cheapest point: a load that no longer meets the SLOs is a rise in cost.
  private Optional<SweepCost> ofCurve(List<Series> curve, Instant since) {
    Double before = cheapest(curve, Instant.MIN, since).map(Map.Entry::getValue).orElse(null);
    return cheapest(curve, since, null)
        .map(
            now ->
                new SweepCost(now.getKey(), requireNonNull(CostChange.of(before, now.getValue()))));
  }

  private Optional<Map.Entry<Series, Double>> cheapest(
      List<Series> curve, Instant from, @Nullable Instant until) {
    Map<Series, Double> costs = new LinkedHashMap<>();
    for (Series series : curve) {
      List<Run> last =
          runs.counted(series.id(), until)
              .limit(RUNS)
              .filter(run -> !run.time().isBefore(from))
              .toList();
      Double cost = TokenCost.of(last, policy.gpuHourCost());
      if (cost != null && SweepCurves.meets(last, policy.rulesFor(series).slos(), policy)) {
        costs.put(series, cost);
      }
    }
    return costs.entrySet().stream().min(Map.Entry.comparingByValue());
  }

  private boolean isPriced(Series series) {
    return policy.gpuHourCost().of(series.identity().get("gpu")) != null;
  }
}
