package dev.benchstream.analyze.incident;

import dev.benchstream.schemas.Comparison;
import dev.benchstream.schemas.Run;
import java.util.List;

/**
 * One ground for an incident, as it stands after a run.
 *
 * @param onset the first bad run
 * @param latestLoss the run at which it last got worse; the onset if it never did
 * @param comparisons the present level against the last good one, or against a limit
 */
public record Breach(Run onset, Run latestLoss, List<Comparison> comparisons) {}
