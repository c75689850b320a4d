package dev.benchstream.schemas.verdict;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The judgement of one run. A later verdict for the same run supersedes it.
 *
 * @param reason one or two sentences, with the numbers
 * @param baselineRuns the ids of the runs that it was held against
 * @param excluded a decision keeps this run out of every baseline
 * @param waiver the id of the decision that waives its loss
 */
public record Verdict(
    String run,
    String series,
    Ruling verdict,
    String reason,
    List<Comparison> comparisons,
    List<String> baselineRuns,
    boolean excluded,
    @Nullable String waiver) {}
