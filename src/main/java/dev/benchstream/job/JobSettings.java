package dev.benchstream.job;

import dev.benchstream.schemas.run.Labels;
import dev.benchstream.schemas.text.UserError;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The {@code jobs} section of the settings file.
 *
 * @param dailyRuns how many runs a cluster's workers may make in 24 hours
 * @param clusters other numbers, for some clusters
 */
public record JobSettings(Integer dailyRuns, Map<String, Integer> clusters) {
  /** Two or three searches, and a few nights' reruns. */
  private static final int USUAL_RUNS = 60;

  public static final JobSettings DEFAULTS = new JobSettings(null, null);

  public JobSettings(@Nullable Integer dailyRuns, @Nullable Map<String, Integer> clusters) {
    this.dailyRuns = dailyRuns == null ? USUAL_RUNS : dailyRuns;
    this.clusters = clusters == null ? Map.of() : clusters;
    this.clusters.keySet().forEach(Labels::checkedCluster);
    if (this.dailyRuns < 0
        || this.clusters.values().stream().anyMatch(runs -> runs == null || runs < 0)) {
      throw new UserError("a number of daily runs must be 0 or more");
    }
  }

  int dailyRunsOf(String cluster) {
    return clusters.getOrDefault(cluster, dailyRuns);
  }
}
