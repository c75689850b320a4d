package dev.benchstream.analyze.job;

import dev.benchstream.analyze.series.Sweeps;
import dev.benchstream.schemas.run.Commits;
import dev.benchstream.schemas.verdict.Comparison;
import dev.benchstream.schemas.verdict.Series;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A series whose latest run is suspect, or shows a loss that one job alone has seen.
 *
 * @param position of that run in the runs topic
 * @param loss its worst figure
 * @param onlyHeld the judge is sure of the loss, which merely waits for one rerun before it is told
 */
public record Doubt(
    Series series,
    String commit,
    @Nullable String node,
    long position,
    @Nullable Comparison loss,
    boolean onlyHeld) {
  /** The doubts of one job's pass over a sweep, which one sick node could have raised. */
  public List<String> origin() {
    return List.of(Sweeps.idOf(series), Commits.key(commit), Objects.requireNonNullElse(node, ""));
  }
}
