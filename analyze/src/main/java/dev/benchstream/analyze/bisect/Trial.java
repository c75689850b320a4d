package dev.benchstream.analyze.bisect;

import dev.benchstream.schemas.run.Run;
import java.util.List;

/**
 * One execution of the benchmark at one commit. Its repeats share a node, so they are one
 * observation.
 *
 * @param skipped the benchmark said that this commit cannot be measured
 */
public record Trial(int position, boolean skipped, List<Run> runs) {}
