package dev.benchstream.ingest.read.format;

import dev.benchstream.ingest.identity.Settings;
import dev.benchstream.schemas.metric.Distribution;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.metric.Stat;
import dev.benchstream.schemas.run.Finding;
import dev.benchstream.schemas.run.Plan;
import dev.benchstream.schemas.run.Summary;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a tool's document says about one run.
 *
 * @param summary null for a document that holds only settings
 * @param period when the measured requests were sent, as far as it says
 */
public record ReportedRun(
    String tool,
    @Nullable String toolVersion,
    Settings settings,
    Plan plan,
    @Nullable Summary summary,
    @Nullable Period period,
    List<Finding> warnings) {

  public ReportedRun(
      String tool,
      @Nullable String toolVersion,
      Settings settings,
      Plan plan,
      @Nullable Summary summary,
      @Nullable Period period) {
    this(tool, toolVersion, settings, plan, summary, period, List.of());
  }

  /** Null unless the run measured it. */
  public @Nullable Double figure(Metric metric, Stat stat) {
    Distribution distribution = summary == null ? null : summary.metrics().get(metric.word());
    return distribution == null ? null : distribution.get(stat);
  }
}
