package dev.benchstream.analyze.compare;

import dev.benchstream.analyze.detect.Gauges;
import dev.benchstream.analyze.detect.Wording;
import dev.benchstream.analyze.judge.Assessment;
import dev.benchstream.analyze.judge.ErrorBudget;
import dev.benchstream.analyze.judge.Gaps;
import dev.benchstream.analyze.judge.SloWatch;
import dev.benchstream.analyze.policy.Policy;
import dev.benchstream.analyze.policy.Rules;
import dev.benchstream.analyze.series.SeriesKeys;
import dev.benchstream.analyze.series.Siblings;
import dev.benchstream.schemas.Comparison;
import dev.benchstream.schemas.Difference;
import dev.benchstream.schemas.Figure;
import dev.benchstream.schemas.Ruling;
import dev.benchstream.schemas.Run;
import dev.benchstream.schemas.Series;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.stream.Stream;

/** Judges runs against an explicit baseline. Either side may hold repeats or a sweep. */
public final class Compare {
  private final Policy policy;
  private final Set<String> ignored;

  /** {@code ignored} are identity fields, such as gpu, in which the two sides may differ. */
  public Compare(Policy policy, Set<String> ignored) {
    this.policy = policy;
    this.ignored = Set.copyOf(ignored);
  }

  public Report judge(List<Run> baseline, List<Run> candidate) {
    SortedMap<Series, List<Run>> before = SeriesKeys.group(baseline, policy);
    SortedMap<Series, List<Run>> after = SeriesKeys.group(candidate, policy);
    return Report.of(
        after.entrySet().stream()
            .map(group -> point(new Candidate(group.getKey(), group.getValue()), before))
            .toList(),
        before.keySet().stream()
            .filter(
                series ->
                    after.keySet().stream().noneMatch(other -> mismatches(series, other).isEmpty()))
            .map(series -> "Only the baseline has " + series.name() + ".")
            .toList());
  }

  private List<Difference> mismatches(Series before, Series after) {
    return Difference.between(before.identity(), after.identity()).stream()
        .filter(d -> !ignored.contains(d.field()))
        .toList();
  }

  private Report.Point point(Candidate candidate, SortedMap<Series, List<Run>> baselines) {
    Series series = candidate.series();
    String vague = Gaps.ofIdentity(series);
    Optional<Series> nearest =
        baselines.keySet().stream()
            .min(
                Comparator.<Series>comparingInt(other -> mismatches(other, series).size())
                    .thenComparingInt(
                        other ->
                            other.id().equals(series.id())
                                ? 0
                                : Difference.between(other.fields(), series.fields()).size()));
    if (vague != null || nearest.isEmpty()) {
      return candidate.refused(Objects.requireNonNullElse(vague, "the baseline has no runs"));
    }
    if (!mismatches(nearest.get(), series).isEmpty()) {
      Series closest =
          Siblings.nearest(series, baselines.keySet(), 1).stream()
              .map(Siblings.Sibling::series)
              .findFirst()
              .orElse(nearest.get());
      return candidate.refused(
          "the baseline has no run of this workload; its nearest differs in "
              + Wording.list(mismatches(closest, series))
              + " (--ignore FIELD compares them anyway)");
    }
    List<Run> runs =
        new Candidate(nearest.get(), Objects.requireNonNull(baselines.get(nearest.get()))).runs();
    List<Run> sound = Candidate.sound(runs);
    return sound.isEmpty()
        ? candidate.refused(
            "the baseline has no sound run of this workload: its last is "
                + Assessment.flawOf(runs.get(runs.size() - 1)))
        : against(sound, candidate);
  }

  private Report.Point against(List<Run> baseline, Candidate candidate) {
    Rules rules = policy.rulesFor(candidate.series());
    AcrossTools tools =
        new AcrossTools(Stream.concat(baseline.stream(), candidate.runs().stream()).toList());
    List<Figure> notCompared =
        new Gauges(rules)
            .of(candidate.runs().get(0)).stream()
                .map(group -> group.get(0).figure())
                .filter(figure -> !tools.meansTheSame(figure.metric()))
                .toList();
    return candidate.judged(
        (sound, more) ->
            assess(
                rules, tools, Candidate.repeated(baseline, more), Candidate.repeated(sound, more)),
        notCompared);
  }

  private static Assessment assess(
      Rules rules, AcrossTools tools, List<Run> baseline, List<Run> runs) {
    List<Comparison> comparisons = new ArrayList<>();
    new ErrorBudget(rules.errorBudgetPercent()).hold(runs, baseline).ifPresent(comparisons::add);
    if (comparisons.stream().anyMatch(errors -> errors.ruling() == Ruling.REGRESSION)) {
      return Assessment.of(comparisons, baseline, null);
    }
    List<Run> before = baseline.stream().map(tools::common).toList();
    List<Run> after = runs.stream().map(tools::common).toList();
    List<Comparison> speed =
        new Gauges(rules)
            .sharedBy(after.get(after.size() - 1), before).stream()
                .map(gauge -> TwoSamples.compare(gauge, before, after))
                .toList();
    comparisons.addAll(speed);
    rules.slos().forEach(slo -> SloWatch.hold(slo, runs).ifPresent(comparisons::add));
    String gap =
        speed.isEmpty()
            ? "the two sides have no figure of speed in common"
            : Gaps.ofFigures(rules, runs);
    return Assessment.of(comparisons, baseline, gap == null ? Gaps.ofLengths(before, after) : gap);
  }
}
