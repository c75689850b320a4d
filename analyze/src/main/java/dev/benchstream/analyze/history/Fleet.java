package dev.benchstream.analyze.history;

import dev.benchstream.analyze.node.Visits;
import dev.benchstream.analyze.series.SeriesRun;
import dev.benchstream.schemas.decision.Decision;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.verdict.Series;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The runs and decisions that judging reads, as of one moment. Runs come in benchmark order. */
public interface Fleet extends Visits {
  /** A series, and when it ran. */
  record Report(Series series, String sweep, Instant time) {}

  /** A sweep's first runs after this one, or from its start for null. */
  List<SeriesRun> runsAfter(String sweep, @Nullable Run after, int limit);

  /** A series' last runs up to and including this time, without those of pull requests. */
  List<Run> runsUntil(Series series, Instant time, int limit);

  /** Those of the runs with these ids that are in the series. */
  List<Run> runsNamed(Series series, Collection<String> ids);

  /** The runs of a commit within a span of time, both ends included, without pull requests. */
  List<Report> reportsOf(String commit, Instant from, Instant to);

  /** The standing decisions that may bear on a series, in the order of the log. */
  List<Decision> decisionsOn(Series series);
}
