package dev.benchstream.analyze.series;

import dev.benchstream.schemas.metric.Distribution;
import dev.benchstream.schemas.run.Finding;
import dev.benchstream.schemas.run.Run;
import java.util.List;
import java.util.Map;

/** Runs that differ from another in a few parts, for judging only. */
public final class RunCopies {
  private RunCopies() {}

  /** The run with these parts, and no profile. */
  public static Run with(
      Run run,
      Map<String, String> labels,
      List<Finding> findings,
      Map<String, Distribution> metrics) {
    return new Run(
        run.id(),
        run.cluster(),
        labels,
        run.tool(),
        run.toolVersion(),
        run.time(),
        run.workload(),
        run.requests(),
        run.errors(),
        run.validity(),
        findings,
        metrics,
        run.sources(),
        run.backfill(),
        run.provenance(),
        null);
  }
}
