package dev.benchstream.schemas.job;

import dev.benchstream.schemas.run.Run;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One execution of a search's script. Its runs stay with the job, and feed no baseline.
 *
 * @param number counts a search's executions from 1
 * @param position of the commit along first parents: 0 is the good end, and {@code last} the bad
 * @param skipped the script said that the commit cannot be measured
 */
public record Measurement(
    int number,
    int position,
    int last,
    String commit,
    String subject,
    String commitAuthor,
    @Nullable String node,
    boolean skipped,
    List<Run> runs) {}
