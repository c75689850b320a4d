package dev.benchstream.analyze.compare;

import dev.benchstream.analyze.detect.Wording;
import dev.benchstream.analyze.loss.Assessment;
import dev.benchstream.analyze.policy.Policy;
import dev.benchstream.analyze.series.SeriesKeys;
import dev.benchstream.analyze.series.Siblings;
import dev.benchstream.analyze.series.Sweeps;
import dev.benchstream.analyze.watch.CannotTell;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.verdict.Difference;
import dev.benchstream.schemas.verdict.Ruling;
import dev.benchstream.schemas.verdict.Series;
import dev.benchstream.schemas.verdict.SeriesStatus;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Judges runs against an explicit baseline. Either side may hold repeats or a sweep. */
public final class Compare {
  private final Policy policy;
  private final Set<String> ignored;
  private final @Nullable Learned history;

  /** What a server's judge has learned of the two sides. */
  public interface Learned {
    Optional<SeriesStatus> statusOf(Series series);

    /** What the run's node adds to the cost of whatever runs on it; zero if that is unknown. */
    double offsetOf(Run run);
  }

  /** {@code ignored} are identity fields, such as gpu, in which the two sides may differ. */
  public Compare(Policy policy, Set<String> ignored) {
    this(policy, ignored, null);
  }

  /**
   * For stored runs, with the noise and the nodes' offsets that have been learned. A run is then
   * matched within its cluster, unless {@code cluster} is ignored.
   */
  public Compare(Policy policy, Set<String> ignored, @Nullable Learned history) {
    this.policy = policy;
    this.ignored = Set.copyOf(ignored);
    this.history = history;
  }

  public ComparisonReport judge(List<Run> baseline, List<Run> candidate) {
    SortedMap<Series, List<Run>> before = SeriesKeys.group(policy.admit(baseline), policy);
    SortedMap<Series, List<Run>> after = SeriesKeys.group(policy.admit(candidate), policy);
    Map<Series, ComparisonReport.Point> points = new TreeMap<>(SeriesKeys.ORDER);
    Map<String, List<Matched>> sweeps = new LinkedHashMap<>();
    Map<Map<String, String>, List<Series>> byWork =
        before.keySet().stream().collect(Collectors.groupingBy(this::workOf));
    after.forEach(
        (series, runs) ->
            match(
                new Candidate(series, runs),
                byWork.getOrDefault(workOf(series), List.of()),
                before,
                refused -> points.put(series, refused),
                matched ->
                    sweeps
                        .computeIfAbsent(Sweeps.idOf(series), id -> new ArrayList<>())
                        .add(matched)));
    for (List<Matched> sweep : sweeps.values()) {
      long sound =
          sweep.stream()
              .filter(point -> !Candidate.sound(point.candidate().runs()).isEmpty())
              .count();
      Significance ofPoint =
          history == null
              ? Significance.inSweepOf((int) sound)
              : Significance.amongAll(after.size());
      Significance ofSweep =
          history == null ? Significance.inSweepOf(1) : Significance.amongAll(sweeps.size());
      Candidate.Trial trial =
          new Candidate.Trial(more -> Matched.assess(sweep, more, ofPoint, ofSweep));
      sweep.forEach(
          point ->
              points.put(
                  point.candidate().series(),
                  point.priced(
                      point.candidate().judged(trial, point.notCompared()), policy.gpuHourCost())));
    }
    Set<Map<String, String>> measured =
        after.keySet().stream().map(this::workOf).collect(Collectors.toSet());
    List<Series> missing =
        before.keySet().stream().filter(series -> !measured.contains(workOf(series))).toList();
    return new ComparisonReport(
        Ruling.worst(points.values().stream().map(ComparisonReport.Point::verdict).toList()),
        List.copyOf(points.values()),
        history != null
            ? List.of()
            : missing.stream()
                .map(series -> "Only the baseline has " + series.name() + ".")
                .toList(),
        missing.stream().map(MissingPoint::of).toList(),
        List.of(),
        Averages.of(sweeps.values().stream().flatMap(List::stream).toList()),
        List.of());
  }

  /** What two series must share to be compared. */
  private Map<String, String> workOf(Series series) {
    Map<String, String> fields = new HashMap<>(series.identity());
    if (history != null) {
      fields.put("cluster", series.cluster());
    }
    fields.keySet().removeAll(ignored);
    return fields;
  }

  private List<Difference> mismatches(Series before, Series after) {
    return Difference.between(workOf(before), workOf(after));
  }

  private void match(
      Candidate candidate,
      List<Series> alike,
      SortedMap<Series, List<Run>> baselines,
      Consumer<ComparisonReport.Point> refused,
      Consumer<Matched> matched) {
    Series series = candidate.series();
    String vague = CannotTell.ofIdentity(series);
    if (vague != null || baselines.isEmpty()) {
      refused.accept(
          candidate.refused(Objects.requireNonNullElse(vague, "the baseline has no runs")));
      return;
    }
    Optional<Series> nearest =
        alike.stream()
            .min(
                Comparator.comparingInt(
                    other ->
                        other.id().equals(series.id())
                            ? 0
                            : Difference.between(other.fields(), series.fields()).size()));
    if (nearest.isEmpty()) {
      Series closest =
          Siblings.nearest(series, baselines.keySet(), 1).stream()
              .map(Siblings.Sibling::series)
              .findFirst()
              .orElseGet(
                  () ->
                      Collections.min(
                          baselines.keySet(),
                          Comparator.comparingInt(other -> mismatches(other, series).size())));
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
      matched.accept(
          Matched.of(
              candidate,
              sound,
              policy.rulesFor(series),
              history == null ? null : NoiseHistory.of(List.of(nearest.get(), series), history)));
    }
  }
}
