package dev.benchstream.schemas.verdict;

import dev.benchstream.schemas.metric.Figure;
import dev.benchstream.schemas.run.Finding;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is known about a series as of its latest run.
 *
 * @param levels the present baseline of each judged figure
 * @param notes what limits this series, under the codes {@code too_noisy} and {@code two_modes}
 * @param silentAfter when the series counts as missing if no run comes; null if it has no rhythm or
 *     is retired
 * @param policy a fingerprint of the policy that it was judged under
 */
public record SeriesStatus(
    Series series,
    int runs,
    @Nullable String lastRun,
    @Nullable Instant lastTime,
    @Nullable Ruling lastVerdict,
    List<Level> levels,
    List<Finding> notes,
    @Nullable Instant silentAfter,
    boolean pinned,
    boolean retired,
    String policy) {

  /**
   * One figure's baseline.
   *
   * @param noisePercent the usual run-to-run deviation
   * @param detectablePercent the smallest lasting loss that is likely to be confirmed within five
   *     runs
   */
  public record Level(
      Figure metric, String unit, double baseline, double noisePercent, double detectablePercent) {}

  public boolean missingAt(Instant now) {
    return silentAfter != null && now.isAfter(silentAfter);
  }
}
