package dev.benchstream.analyze.backtest;

import dev.benchstream.analyze.clue.Clue;
import dev.benchstream.analyze.clue.SliceLoss;
import dev.benchstream.analyze.policy.Policy;
import dev.benchstream.analyze.problem.PastProblem;
import dev.benchstream.schemas.metric.Figure;
import dev.benchstream.schemas.problem.Incident;
import dev.benchstream.schemas.problem.IncidentEvent;
import dev.benchstream.schemas.run.Finding;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.verdict.Difference;
import dev.benchstream.schemas.verdict.SeriesStatus;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** What the server would have said about some runs, had it seen each as it ran. */
public record Backtest(
    List<Notification> notifications, List<Outcome> series, List<PastProblem> problems) {

  /**
   * What a webhook would have been told of one series.
   *
   * @param run the run after which it would have been sent, from 0, in time order
   * @param onset the first bad run, counted alike
   * @param changes what differed between the last good run and the first bad one
   * @param clues with {@code slices}, what came with the loss, as far as was known by then
   */
  public record Notification(
      String series,
      String seriesId,
      IncidentEvent.Type type,
      int run,
      int onset,
      Figure metric,
      Instant time,
      String summary,
      Incident.Shape shape,
      List<Difference> changes,
      List<Clue> clues,
      List<SliceLoss> slices) {}

  /** How a series stands after its last run, and how many runs got each verdict. */
  public record Outcome(
      String series,
      String seriesId,
      Map<String, String> fields,
      int runs,
      Map<String, Long> verdicts,
      boolean regressed,
      List<SeriesStatus.Level> levels,
      List<Finding> notes) {}

  /** Sorts runs into their series, and numbers them within each. */
  public static Backtest of(List<Run> runs, Policy policy) {
    return of(runs, Map.of(), policy);
  }

  /** Judges unnamed and named runs as one fleet. Series of different names are never one. */
  public static Backtest of(List<Run> runs, Map<String, List<Run>> named, Policy policy) {
    return new BacktestRun(runs, named, policy).result();
  }
}
