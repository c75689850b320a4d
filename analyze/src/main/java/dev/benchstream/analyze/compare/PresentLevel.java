package dev.benchstream.analyze.compare;

import dev.benchstream.analyze.detect.Gauge;
import dev.benchstream.analyze.detect.Gauges;
import dev.benchstream.analyze.detect.Robust;
import dev.benchstream.analyze.policy.Policy;
import dev.benchstream.analyze.policy.Rules;
import dev.benchstream.analyze.series.Builds;
import dev.benchstream.analyze.series.SeriesKeys;
import dev.benchstream.analyze.watch.ErrorBudget;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.verdict.Ruling;
import dev.benchstream.schemas.verdict.Series;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * A selection of stored runs, such as a release, stands for where it ended: each series' builds
 * since its last change. The median of all its builds would hide a loss in the last few.
 */
public final class PresentLevel {
  /** One build may have met a sick node. */
  private static final int LEAST_BUILDS = 2;

  private final Rules rules;
  private final NoiseHistory history;
  private final Series series;

  private PresentLevel(Series series, Policy policy, Compare.Learned learned) {
    this.series = series;
    rules = policy.rulesFor(series);
    history = NoiseHistory.of(List.of(series), learned);
  }

  /** Without each series' runs before its last change; in benchmark order. */
  public static List<Run> of(List<Run> runs, Policy policy, Compare.Learned learned) {
    List<Run> present = new ArrayList<>();
    SeriesKeys.group(runs.stream().sorted(Run.BY_TIME).toList(), policy)
        .forEach(
            (series, own) -> {
              List<List<Run>> builds = Builds.repeatsOf(series, Candidate.sound(own));
              int first =
                  builds.size() < 2
                      ? 0
                      : new PresentLevel(series, policy, learned).firstBuild(builds);
              own.stream()
                  .filter(
                      run -> first == 0 || Run.BY_TIME.compare(run, builds.get(first).get(0)) >= 0)
                  .forEach(present::add);
            });
    present.sort(Run.BY_TIME);
    return present;
  }

  private int firstBuild(List<List<Run>> builds) {
    int first = lastChangeOfErrors(builds);
    for (List<Gauge> group : new Gauges(rules).of(builds.get(builds.size() - 1).get(0))) {
      for (int next = first; next >= 0; next = likeliestChange(group.get(0), builds, first)) {
        first = next;
      }
    }
    return first;
  }

  /** Errors need no confirmation. */
  private int lastChangeOfErrors(List<List<Run>> builds) {
    ErrorBudget budget = new ErrorBudget(rules.errorBudgetPercent());
    List<Boolean> failing =
        builds.stream()
            .map(
                build ->
                    budget
                        .hold(build, List.of())
                        .filter(rate -> rate.ruling() == Ruling.REGRESSION)
                        .isPresent())
            .toList();
    return failing.lastIndexOf(!failing.get(failing.size() - 1)) + 1;
  }

  /** The first build of a later level than that from {@code from} on; negative if there is none. */
  private int likeliestChange(Gauge gauge, List<List<Run>> builds, int from) {
    List<Integer> known =
        IntStream.range(from, builds.size())
            .filter(i -> gauge.costs(builds.get(i)).length > 0)
            .boxed()
            .toList();
    double[] costs =
        known.stream().mapToDouble(i -> history.cost(gauge, series, builds.get(i))).toArray();
    Prior prior = Prior.of(gauge, history.statuses());
    return IntStream.rangeClosed(1, costs.length - LEAST_BUILDS)
        .boxed()
        .min(
            Comparator.comparingDouble(
                at -> misfit(costs, 0, at) + misfit(costs, at, costs.length)))
        .filter(
            at -> {
              TwoSamples sides =
                  TwoSamples.of(
                      gauge,
                      prior,
                      Arrays.copyOf(costs, at),
                      Arrays.copyOfRange(costs, at, costs.length));
              // The median of two is their mean, which one sick build would move.
              double middle = (sides.before() + sides.after()) / 2;
              return (costs[at] - middle) * sides.loss() > 0
                  && Math.abs(costs[at] - sides.before()) > gauge.minEffect()
                  && Set.of(Ruling.REGRESSION, Ruling.IMPROVED)
                      .contains(sides.ruling(Significance.amongAll(costs.length)));
            })
        .map(known::get)
        .orElse(-1);
  }

  private static double misfit(double[] costs, int from, int to) {
    double level = Robust.median(Arrays.copyOfRange(costs, from, to));
    return Arrays.stream(costs, from, to).map(cost -> Math.abs(cost - level)).sum();
  }
}
