package dev.benchstream.analyze.compare;

import dev.benchstream.analyze.detect.Wording;
import dev.benchstream.analyze.internal.sweep.MissingPoint;
import dev.benchstream.analyze.internal.sweep.Sweeps;
import dev.benchstream.analyze.judge.Assessment;
import dev.benchstream.analyze.judge.Gaps;
import dev.benchstream.analyze.policy.Policy;
import dev.benchstream.analyze.series.SeriesKeys;
import dev.benchstream.analyze.series.Siblings;
import dev.benchstream.schemas.Difference;
import dev.benchstream.schemas.Run;
import dev.benchstream.schemas.Series;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;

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
    Map<Series, Report.Point> points = new TreeMap<>(SeriesKeys.ORDER);
    Map<String, List<Matched>> sweeps = new HashMap<>();
    after.forEach(
        (series, runs) ->
            match(
                new Candidate(series, runs),
                before,
                refused -> points.put(series, refused),
                matched ->
                    sweeps
                        .computeIfAbsent(Sweeps.idOf(series), id -> new ArrayList<>())
                        .add(matched)));
    for (List<Matched> sweep : sweeps.values()) {
      Candidate.Trial trial = new Candidate.Trial(more -> Matched.assess(sweep, more));
      sweep.forEach(
          point ->
              points.put(
                  point.candidate().series(),
                  point.candidate().judged(trial, point.notCompared())));
    }
    List<Series> missing =
        before.keySet().stream()
            .filter(
                series ->
                    after.keySet().stream().noneMatch(other -> mismatches(series, other).isEmpty()))
            .toList();
    return Report.of(
            List.copyOf(points.values()),
            missing.stream().map(series -> "Only the baseline has " + series.name() + ".").toList())
        .lacking(missing.stream().map(MissingPoint::of).toList(), false);
  }

  private List<Difference> mismatches(Series before, Series after) {
    return Difference.between(before.identity(), after.identity()).stream()
        .filter(d -> !ignored.contains(d.field()))
        .toList();
  }

  private void match(
      Candidate candidate,
      SortedMap<Series, List<Run>> baselines,
      Consumer<Report.Point> refused,
      Consumer<Matched> matched) {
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
      refused.accept(
          candidate.refused(Objects.requireNonNullElse(vague, "the baseline has no runs")));
      return;
    }
    if (!mismatches(nearest.get(), series).isEmpty()) {
      Series closest =
          Siblings.nearest(series, baselines.keySet(), 1).stream()
              .map(Siblings.Sibling::series)
              .findFirst()
              .orElse(nearest.get());
      refused.accept(
          candidate.refused(
              "the baseline has no run of this workload; its nearest differs in "
                  + Wording.list(mismatches(closest, series))
                  + " (--ignore FIELD compares them anyway)"));
      return;
    }
    List<Run> runs =
        new Candidate(nearest.get(), Objects.requireNonNull(baselines.get(nearest.get()))).runs();
    List<Run> sound = Candidate.sound(runs);
    if (sound.isEmpty()) {
      refused.accept(
          candidate.refused(
              "the baseline has no sound run of this workload: its last is "
                  + Assessment.flawOf(runs.get(runs.size() - 1))));
    } else {
      matched.accept(Matched.of(candidate, sound, policy.rulesFor(series)));
    }
  }
}
