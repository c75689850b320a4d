package dev.benchstream.analyze.compare;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.benchstream.analyze.compare.internal.Overall;
import dev.benchstream.analyze.internal.link.Link;
import dev.benchstream.analyze.internal.link.Links;
import dev.benchstream.analyze.internal.sweep.MissingPoint;
import dev.benchstream.analyze.internal.sweep.RunLabels;
import dev.benchstream.analyze.internal.symptom.Clue;
import dev.benchstream.analyze.internal.symptom.SliceLoss;
import dev.benchstream.schemas.Comparison;
import dev.benchstream.schemas.Difference;
import dev.benchstream.schemas.Figure;
import dev.benchstream.schemas.Ruling;
import dev.benchstream.schemas.Run;
import dev.benchstream.schemas.Series;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The answer of {@code compare} or {@code gate}.
 *
 * @param points one for each workload of the candidate
 * @param notes what was left out
 * @param missing the points of the baseline's sweeps that the candidate lacks
 * @param overall null for the gate, and if no speed was compared
 */
public record Report(
    Ruling verdict,
    List<Point> points,
    List<String> notes,
    List<MissingPoint> missing,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Overall overall,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Link> links) {

  /** An older server names no missing points and no links. */
  public Report(
      Ruling verdict,
      List<Point> points,
      List<String> notes,
      @Nullable List<MissingPoint> missing,
      @Nullable Overall overall,
      @Nullable List<Link> links) {
    this.verdict = verdict;
    this.points = points;
    this.notes = notes;
    this.missing = missing == null ? List.of() : missing;
    this.overall = overall;
    this.links = links == null ? List.of() : links;
  }

  public Report(Ruling verdict, List<Point> points, List<String> notes) {
    this(verdict, points, notes, List.of(), null, null);
  }

  /**
   * One workload's repeats, judged together.
   *
   * @param changes what differs between the baseline's last run and the candidate's
   * @param notCompared figures that the two sides' tools define differently
   * @param moreRuns for a suspect: how many more runs like these would settle it, if a few would
   * @param waiver the id of the decision that waives the loss
   */
  public record Point(
      Series series,
      Ruling verdict,
      String reason,
      List<Comparison> comparisons,
      List<String> runs,
      List<String> baselineRuns,
      List<Difference> changes,
      List<Figure> notCompared,
      @Nullable Integer moreRuns,
      @Nullable String waiver,
      List<Clue> clues,
      List<SliceLoss> slices) {
    /** An older server names no clues or slices. */
    public Point(
        Series series,
        Ruling verdict,
        String reason,
        List<Comparison> comparisons,
        List<String> runs,
        List<String> baselineRuns,
        List<Difference> changes,
        List<Figure> notCompared,
        @Nullable Integer moreRuns,
        @Nullable String waiver,
        @Nullable List<Clue> clues,
        @Nullable List<SliceLoss> slices) {
      this.series = series;
      this.verdict = verdict;
      this.reason = reason;
      this.comparisons = comparisons;
      this.runs = runs;
      this.baselineRuns = baselineRuns;
      this.changes = changes;
      this.notCompared = notCompared;
      this.moreRuns = moreRuns;
      this.waiver = waiver;
      this.clues = clues == null ? List.of() : clues;
      this.slices = slices == null ? List.of() : slices;
    }

    public Point(
        Series series,
        Ruling verdict,
        String reason,
        List<Comparison> comparisons,
        List<String> runs,
        List<String> baselineRuns,
        List<Difference> changes,
        List<Figure> notCompared,
        @Nullable Integer moreRuns,
        @Nullable String waiver) {
      this(
          series,
          verdict,
          reason,
          comparisons,
          runs,
          baselineRuns,
          changes,
          notCompared,
          moreRuns,
          waiver,
          null,
          null);
    }
  }

  public static Report of(List<Point> points, List<String> notes) {
    return new Report(Ruling.worst(points.stream().map(Point::verdict).toList()), points, notes);
  }

  /**
   * With these points missing. One that was tried is incomplete, and all are if all are required.
   */
  public Report lacking(List<MissingPoint> lacked, boolean requireAll) {
    boolean incomplete = lacked.stream().anyMatch(point -> requireAll || point.attempt() != null);
    return new Report(
        incomplete ? Ruling.worst(List.of(verdict, Ruling.INCOMPLETE)) : verdict,
        points,
        notes,
        lacked,
        overall,
        links);
  }

  /** With links to the candidate's commit and job, and to the range if all points share one. */
  public Report linked(Links templates, List<Run> candidate) {
    if (candidate.stream().map(RunLabels::commit).distinct().count() != 1) {
      return this;
    }
    Run last = Collections.max(candidate, Run.BY_TIME);
    List<String> baselines =
        points.stream()
            .flatMap(point -> point.changes().stream())
            .filter(change -> change.field().equals("commit"))
            .flatMap(change -> Stream.ofNullable(change.before()))
            .distinct()
            .toList();
    return new Report(
        verdict,
        points,
        notes,
        missing,
        overall,
        templates.ofRange(
            baselines.size() == 1 ? baselines.get(0) : null,
            RunLabels.commit(last),
            last.fields()));
  }
}
