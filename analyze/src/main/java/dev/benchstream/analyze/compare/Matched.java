package dev.benchstream.analyze.compare;

import dev.benchstream.analyze.capacity.CostChange;
import dev.benchstream.analyze.capacity.TokenCost;
import dev.benchstream.analyze.detect.Gauge;
import dev.benchstream.analyze.detect.Gauges;
import dev.benchstream.analyze.loss.Assessment;
import dev.benchstream.analyze.policy.GpuPrices;
import dev.benchstream.analyze.policy.Rules;
import dev.benchstream.analyze.series.AcrossTools;
import dev.benchstream.analyze.series.Builds;
import dev.benchstream.analyze.watch.CannotTell;
import dev.benchstream.analyze.watch.ErrorBudget;
import dev.benchstream.analyze.watch.SloWatch;
import dev.benchstream.schemas.metric.Figure;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.verdict.Comparison;
import dev.benchstream.schemas.verdict.Ruling;
import dev.benchstream.schemas.verdict.Series;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A candidate's point, with the baseline's sound runs of the same workload.
 *
 * @param history what a server has learned of the two sides' series; null for files
 */
record Matched(
    Candidate candidate,
    List<Run> baseline,
    Rules rules,
    AcrossTools tools,
    @Nullable NoiseHistory history) {

  static Matched of(
      Candidate candidate, List<Run> baseline, Rules rules, @Nullable NoiseHistory history) {
    return new Matched(
        candidate,
        baseline,
        rules,
        new AcrossTools(Stream.concat(baseline.stream(), candidate.runs().stream()).toList()),
        history);
  }

  /**
   * The tests of its speed, in the order of their figures' importance; none if that is not judged.
   */
  List<TwoSamples> speed() {
    return Candidate.sound(candidate.runs()).isEmpty() ? List.of() : sides(0).speed;
  }

  /** With each side's cost at its own GPUs' price, if their speeds could be compared. */
  ComparisonReport.Point priced(ComparisonReport.Point point, GpuPrices prices) {
    if (prices.byGpu().isEmpty() || speed().isEmpty()) {
      return point;
    }
    List<Run> sound = Candidate.sound(candidate.runs());
    CostChange judged =
        CostChange.of(point.comparisons(), baseline.get(0).labels(), sound.get(0).labels(), prices);
    return point.costing(
        judged != null
            ? judged
            : CostChange.of(TokenCost.of(baseline, prices), TokenCost.of(sound, prices)));
  }

  /** The figures that the two sides' tools define differently. */
  List<Figure> notCompared() {
    return new Gauges(rules)
        .of(candidate.runs().get(0)).stream()
            .map(group -> group.get(0).figure())
            .filter(figure -> figure.metric() != null && !tools.meansTheSame(figure.metric()))
            .toList();
  }

  /** Judges a sweep's points together, as if each side had {@code more} further runs of each. */
  static Map<Series, Assessment> assess(
      List<Matched> sweep, int more, Significance ofPoint, Significance ofSweep) {
    List<Sides> points =
        sweep.stream()
            .filter(point -> !Candidate.sound(point.candidate.runs()).isEmpty())
            .map(point -> point.sides(more))
            .toList();
    Map<Gauge, TwoSamples> pooled = new HashMap<>();
    points.stream()
        .flatMap(point -> point.speed.stream())
        .collect(Collectors.groupingBy(TwoSamples::gauge))
        .forEach(
            (gauge, tests) -> {
              if (tests.size() > 2) {
                pooled.put(gauge, TwoSamples.pooled(tests));
              }
            });
    return points.stream()
        .collect(
            Collectors.toMap(
                point -> point.matched.candidate.series(),
                point -> point.assess(pooled, points.size(), ofPoint, ofSweep)));
  }

  private Sides sides(int more) {
    List<Run> old = Candidate.repeated(baseline, more);
    List<Run> runs = Candidate.repeated(Candidate.sound(candidate.runs()), more);
    Optional<Comparison> errors = new ErrorBudget(rules.errorBudgetPercent()).hold(runs, old);
    List<Run> before = baseline.stream().map(tools::common).toList();
    List<Run> after = Candidate.sound(candidate.runs()).stream().map(tools::common).toList();
    String otherWork = CannotTell.ofLengths(before, after);
    boolean failing = errors.filter(rate -> rate.ruling() == Ruling.REGRESSION).isPresent();
    List<TwoSamples> speed =
        failing || otherWork != null
            ? List.of()
            : new Gauges(rules)
                .sharedBy(after.get(after.size() - 1), before).stream()
                    .map(
                        gauge ->
                            TwoSamples.of(
                                gauge,
                                Prior.of(gauge, history == null ? List.of() : history.statuses()),
                                costs(gauge, before, more),
                                costs(gauge, after, more)))
                    .toList();
    return new Sides(this, runs, errors.stream().toList(), failing, otherWork, speed);
  }

  // Learned noise is that between builds, so a build's repeats are one observation of it.
  private double[] costs(Gauge gauge, List<Run> runs, int more) {
    double[] seen =
        history == null
            ? gauge.costs(runs)
            : Builds.repeatsOf(candidate.series(), runs).stream()
                .mapToDouble(repeats -> history.cost(gauge, candidate.series(), repeats))
                .filter(cost -> !Double.isNaN(cost))
                .toArray();
    return IntStream.range(0, seen.length + more).mapToDouble(i -> seen[i % seen.length]).toArray();
  }

  private double offsetOf(Gauge gauge, Run run) {
    return history == null ? 0 : history.offsetOf(gauge, candidate.series(), run);
  }

  /** The baseline against the last of several stored builds, which their median would hide. */
  private Optional<TwoSamples> lastBuild(Gauge gauge) {
    double[] after =
        costs(gauge, Candidate.sound(candidate.runs()).stream().map(tools::common).toList(), 0);
    return history == null || after.length < 2
        ? Optional.empty()
        : Optional.of(
            TwoSamples.of(
                gauge,
                Prior.of(gauge, history.statuses()),
                costs(gauge, baseline.stream().map(tools::common).toList(), 0),
                new double[] {after[after.length - 1]}));
  }

  /** {@code speed} is empty when errors are failing, or the work was not the same. */
  private record Sides(
      Matched matched,
      List<Run> runs,
      List<Comparison> errors,
      boolean failing,
      @Nullable String otherWork,
      List<TwoSamples> speed) {

    Assessment assess(
        Map<Gauge, TwoSamples> pooled, int points, Significance ofPoint, Significance ofSweep) {
      if (failing) {
        return Assessment.of(errors, matched.baseline, null);
      }
      List<Comparison> comparisons = new ArrayList<>(errors);
      Map<Ruling, String> because = new EnumMap<>(Ruling.class);
      for (TwoSamples own : speed) {
        Ruling ruling = own.ruling(ofPoint);
        TwoSamples sweep = pooled.get(own.gauge());
        if (sweep != null
            && sweep.loss() > 0
            && own.loss() > Math.max(own.gauge().minEffect(), sweep.loss() / 2)) {
          ruling = Ruling.worst(List.of(ruling, sweep.ruling(ofSweep)));
          because.putIfAbsent(
              sweep.ruling(ofSweep),
              "Over the sweep's "
                  + points
                  + " points, "
                  + own.gauge().figure().title()
                  + " is "
                  + Text.percent(own.gauge().percent(sweep.loss()))
                  + " worse.");
        }
        TwoSamples last =
            ruling.exitCode() != 0
                ? null
                : matched
                    .lastBuild(own.gauge())
                    .filter(one -> one.ruling(ofPoint) == Ruling.REGRESSION)
                    .orElse(null);
        if (last != null) {
          because.putIfAbsent(Ruling.SUSPECT, "Only the candidate's last build shows it.");
        }
        comparisons.add(last == null ? own.comparison(ruling) : last.comparison(Ruling.SUSPECT));
      }
      matched.rules.slos().forEach(slo -> SloWatch.hold(slo, runs).ifPresent(comparisons::add));
      String gap =
          speed.isEmpty()
              ? Objects.requireNonNullElse(
                  otherWork, "the two sides have no figure of speed in common")
              : CannotTell.ofFigures(matched.rules, runs);
      Assessment found =
          Assessment.of(Assessment.withoutFalseGains(comparisons, runs), matched.baseline, gap);
      String remark = found.ruling() == Ruling.PASS ? null : because.get(found.ruling());
      found = remark == null ? found : found.remarking(remark);
      boolean corrected =
          speed.stream()
              .anyMatch(
                  own ->
                      Stream.concat(matched.baseline.stream(), runs.stream())
                          .anyMatch(
                              run ->
                                  Math.abs(matched.offsetOf(own.gauge(), run))
                                      > own.gauge().minEffect()));
      return corrected
          ? found.remarking("Both sides' figures are as on their pool's average node.")
          : found;
    }
  }
}
