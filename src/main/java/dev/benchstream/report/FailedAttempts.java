package dev.benchstream.report;

import dev.benchstream.analyze.compare.MissingPoint;
import dev.benchstream.ingest.find.FailedAttempt;
import dev.benchstream.schemas.event.Rejection;
import dev.benchstream.schemas.run.Run;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Folders in which a benchmark was started and left no result, as points of a report. */
public final class FailedAttempts {
  private FailedAttempts() {}

  /** The missing points, of which those that were tried say so; and the attempts that fit none. */
  public static List<MissingPoint> among(
      List<MissingPoint> missing, List<Run> runs, List<FailedAttempt> attempts) {
    List<MissingPoint> points = new ArrayList<>(missing);
    for (FailedAttempt attempt : attempts) {
      // A retry that went through leaves nothing missing.
      if (attempt.isIdentified()
          && runs.stream().anyMatch(run -> fits(attempt, run.workload().fields()))) {
        continue;
      }
      String evidence = attempt.folder() + ": " + attempt.evidence();
      List<MissingPoint> fitting =
          points.stream()
              .filter(
                  point ->
                      point.attempt() == null
                          && point.series() != null
                          && fits(attempt, point.series().identity()))
              .toList();
      if (fitting.size() == 1) {
        MissingPoint point = fitting.get(0);
        points.set(points.indexOf(point), new MissingPoint(point.series(), point.name(), evidence));
      } else {
        points.add(new MissingPoint(null, attempt.folder(), attempt.evidence()));
      }
    }
    return points;
  }

  private static boolean fits(FailedAttempt attempt, Map<String, String> workload) {
    return workload.entrySet().containsAll(attempt.workload().fields().entrySet());
  }

  /** An attempt's empty files are what shows it, and no fault of the input. */
  public static List<Rejection> withoutTheirRejections(
      List<Rejection> rejected, List<Run> runs, List<FailedAttempt> attempts) {
    return rejected.stream()
        .filter(
            rejection ->
                runs.isEmpty()
                    || attempts.stream()
                        .noneMatch(attempt -> rejection.file().startsWith(attempt.folder() + "/")))
        .toList();
  }
}
