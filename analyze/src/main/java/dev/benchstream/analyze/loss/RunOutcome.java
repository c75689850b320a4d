package dev.benchstream.analyze.loss;

import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.verdict.Ruling;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A judged run, as the episodes of its series take it in.
 *
 * @param build counts the series' builds
 * @param known the time of the latest run, of any series, that its ruling rests on
 * @param recovery if a loss of speed has just ended, the first run at the former level
 * @param capacity a clause on how its build lowered the highest load that meets the SLOs
 */
public record RunOutcome(
    Run run,
    long build,
    Ruling ruling,
    Instant known,
    @Nullable Run recovery,
    @Nullable String capacity) {}
