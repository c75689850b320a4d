package dev.benchstream.analyze.job;

import dev.benchstream.analyze.series.Sweeps;
import dev.benchstream.schemas.run.Commits;
import dev.benchstream.schemas.verdict.Comparison;
import dev.benchstream.schemas.verdict.Series;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A series whose latest run is suspect, or shows a loss that one job alone has seen.
 *
 * @param position of that run in the runs topic
 * @param loss its worst figure
 */
public record Doubt(
    Series series, String commit, @Nullable String node, long position, @Nullable Comparison loss) {
  /** The doubts of one sweep and commit share a rerun. */
  public List<String> origin() {
    return List.of(Sweeps.idOf(series), Commits.key(commit));
  }
}
