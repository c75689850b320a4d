package dev.benchstream.analyze.judge;

import dev.benchstream.schemas.Decision;
import dev.benchstream.schemas.IncidentEvent;
import dev.benchstream.schemas.Run;
import dev.benchstream.schemas.Series;
import dev.benchstream.schemas.SeriesStatus;
import dev.benchstream.schemas.Verdict;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Everything that is stored about one series.
 *
 * @param runs in any order; empty when all have been relabelled away
 * @param decisions the whole log, in its order, of any series
 * @param events this series' incident events, in log order
 * @param verdicts by run id; one names another series if a new policy has moved its run
 */
public record SeriesHistory(
    Series series,
    List<Run> runs,
    List<Decision> decisions,
    List<IncidentEvent> events,
    Map<String, Verdict> verdicts,
    @Nullable SeriesStatus status) {}
