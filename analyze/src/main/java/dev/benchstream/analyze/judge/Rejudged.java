package dev.benchstream.analyze.judge;

import dev.benchstream.schemas.problem.IncidentEvent;
import dev.benchstream.schemas.problem.Loss;
import dev.benchstream.schemas.verdict.SeriesStatus;
import dev.benchstream.schemas.verdict.Verdict;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What judging a sweep finds to differ from what is published. It is to be published in this order;
 * if only a part is, judging again yields the rest.
 *
 * @param more there were too many verdicts to hold, so the sweep is to be judged again at once
 * @param recheckAt when the next waiver expires, which can change things without a new run
 * @param checkpoint where to begin next time, once all this is published; null for the same place
 * @param runsRead how many runs the pass went through
 */
public record Rejudged(
    List<Loss> losses,
    List<IncidentEvent> events,
    List<Verdict> verdicts,
    List<SeriesStatus> statuses,
    boolean more,
    @Nullable Instant recheckAt,
    @Nullable Checkpoint checkpoint,
    int runsRead) {}
