package dev.benchstream.analyze.compare;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.benchstream.analyze.capacity.CostChange;
import dev.benchstream.analyze.clue.Clue;
import dev.benchstream.analyze.clue.SliceLoss;
import dev.benchstream.analyze.link.Link;
import dev.benchstream.analyze.link.Links;
import dev.benchstream.analyze.series.RunLabels;
import dev.benchstream.schemas.metric.Figure;
import dev.benchstream.schemas.run.Commits;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.verdict.Comparison;
import dev.benchstream.schemas.verdict.Difference;
import dev.benchstream.schemas.verdict.Ruling;
import dev.benchstream.schemas.verdict.Series;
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
 * @param mislabelled sentences on the labels that kept workloads from their baselines
 * @param overall null for the gate, and if no speed was compared
 */
public record ComparisonReport(
    Ruling verdict,
    List<Point> points,
    List<String> notes,
    List<MissingPoint> missing,
    List<String> mislabelled,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Overall overall,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonSetter(nulls = Nulls.AS_EMPTY)
        List<Link> links) {
  private static final int BAD_USAGE = 2;

  /**
   * One workload's repeats, judged together.
   *
   * @param baselineCommit that of the baseline's last run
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
      @Nullable String baselineCommit,
      List<Difference> changes,
      List<Figure> notCompared,
      @Nullable Integer moreRuns,
      @Nullable String waiver,
      List<Clue> clues,
      List<SliceLoss> slices,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable CostChange costPerMillionTokens) {
    Point costing(@Nullable CostChange cost) {
      return new Point(
          series,
          verdict,
          reason,
          comparisons,
          runs,
          baselineRuns,
          baselineCommit,
          changes,
          notCompared,
          moreRuns,
          waiver,
          clues,
          slices,
          cost);
    }
  }

  /** What a point that was never tried does to the verdict. */
  public enum IfMissing {
    NOTHING,
    NO_PASS,
    INCOMPLETE
  }

  public static ComparisonReport of(List<Point> points, List<String> mislabelled) {
    return new ComparisonReport(
        Ruling.worst(points.stream().map(Point::verdict).toList()),
        points,
        List.of(),
        List.of(),
        mislabelled,
        null,
        List.of());
  }

  /** A wrong label is bad usage, and must not be taken for a doubt. */
  public int exitCode() {
    return mislabelled.isEmpty() ? verdict.exitCode() : BAD_USAGE;
  }

  /** With these points missing. One that was tried is incomplete in any case. */
  public ComparisonReport lacking(List<MissingPoint> lacked, IfMissing rule) {
    boolean required =
        rule == IfMissing.INCOMPLETE || (rule == IfMissing.NO_PASS && verdict.exitCode() == 0);
    boolean incomplete = lacked.stream().anyMatch(point -> required || point.attempt() != null);
    return new ComparisonReport(
        incomplete ? Ruling.worst(List.of(verdict, Ruling.INCOMPLETE)) : verdict,
        points,
        notes,
        lacked,
        mislabelled,
        overall,
        links);
  }

  public ComparisonReport noting(List<String> more) {
    return new ComparisonReport(
        verdict,
        points,
        Stream.concat(notes.stream(), more.stream()).toList(),
        missing,
        mislabelled,
        overall,
        links);
  }

  /** The commits with which its points' baselines end. */
  public List<String> baselineCommits() {
    return Commits.distinct(
        points.stream().flatMap(point -> Stream.ofNullable(point.baselineCommit())));
  }

  /** With links to the candidate's commit and job, and to the range if all points share one. */
  public ComparisonReport linked(Links templates, List<Run> candidate) {
    if (candidate.stream().map(RunLabels::commit).map(Commits::keyOrNull).distinct().count() != 1) {
      return this;
    }
    Run last = Collections.max(candidate, Run.BY_TIME);
    List<String> baselines =
        baselineCommits().stream().filter(commit -> !RunLabels.isCommit(commit, last)).toList();
    return new ComparisonReport(
        verdict,
        points,
        notes,
        missing,
        mislabelled,
        overall,
        templates.ofRange(
            baselines.size() == 1 ? baselines.get(0) : null,
            RunLabels.commit(last),
            last.fields()));
  }
}
