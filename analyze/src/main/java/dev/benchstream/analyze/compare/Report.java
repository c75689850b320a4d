package dev.benchstream.analyze.compare;

import dev.benchstream.schemas.Comparison;
import dev.benchstream.schemas.Difference;
import dev.benchstream.schemas.Figure;
import dev.benchstream.schemas.Ruling;
import dev.benchstream.schemas.Series;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The answer of {@code compare} or {@code gate}.
 *
 * @param points one for each workload of the candidate
 * @param notes what was left out
 */
public record Report(Ruling verdict, List<Point> points, List<String> notes) {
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
      @Nullable String waiver) {}

  public static Report of(List<Point> points, List<String> notes) {
    return new Report(Ruling.worst(points.stream().map(Point::verdict).toList()), points, notes);
  }
}
