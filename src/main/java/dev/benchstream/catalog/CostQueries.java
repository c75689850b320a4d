package dev.benchstream.catalog;

import static java.util.Objects.requireNonNull;

import dev.benchstream.analyze.capacity.CostChange;
import dev.benchstream.analyze.capacity.SweepCost;
import dev.benchstream.analyze.capacity.SweepCurves;
import dev.benchstream.analyze.capacity.TokenCost;
import dev.benchstream.analyze.policy.Policy;
import dev.benchstream.analyze.policy.Rules;
import dev.benchstream.analyze.problem.ProblemCost;
import dev.benchstream.analyze.series.SeriesKeys;
import dev.benchstream.analyze.series.Sweeps;
import dev.benchstream.schemas.problem.Loss;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.verdict.Series;
import java.time.Instant;
import java.util.Comparator;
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
        .flatMap(
            curve ->
                curve.stream()
                    .flatMap(one -> ofSeries(one, before).stream())
                    .min(Comparator.comparing(one -> requireNonNull(one.cost().after())))
                    .stream())
        .toList();
  }

  private Optional<SweepCost> ofSeries(Series series, Instant before) {
    List<Run> latest =
        runs.counted(series.id(), null)
            .limit(RUNS)
            .filter(run -> !run.time().isBefore(before))
            .toList();
    Rules rules = policy.rulesFor(series);
    Double now = TokenCost.of(latest, policy.gpuHourCost());
    if (now == null || !SweepCurves.meets(latest, rules.slos(), policy)) {
      return Optional.empty();
    }
    Double earlier =
        TokenCost.of(runs.counted(series.id(), before).limit(RUNS).toList(), policy.gpuHourCost());
    return Optional.of(new SweepCost(series, requireNonNull(CostChange.of(earlier, now))));
  }

  private boolean isPriced(Series series) {
    return policy.gpuHourCost().of(series.identity().get("gpu")) != null;
  }
}
