package dev.benchstream.analyze.judge;

import dev.benchstream.schemas.problem.IncidentEvent;
import dev.benchstream.schemas.problem.Loss;
import dev.benchstream.schemas.verdict.Series;
import dev.benchstream.schemas.verdict.SeriesStatus;
import dev.benchstream.schemas.verdict.Verdict;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What judging has published so far, as of one moment. */
public interface Published {
  /** It names another series if a new policy has moved the run. */
  @Nullable Verdict verdictOf(String run);

  /** The sweep's series, also those that have lost their runs. */
  List<Series> seriesOf(String sweep);

  @Nullable SeriesStatus statusOf(Series series);

  /**
   * The events of the series' incidents that were confirmed after this time, in the order of the
   * log. Of each incident's updates, all but the last may be left out.
   */
  List<IncidentEvent> eventsOf(Series series, Instant confirmedAfter);

  /** The losses of these incidents, and those of the series whose incident was never published. */
  List<Loss> lossesOf(Series series, Set<String> incidents);
}
