package dev.benchstream.analyze.watch;

import dev.benchstream.analyze.node.Visit;
import dev.benchstream.schemas.metric.Distribution;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.run.Finding;
import dev.benchstream.schemas.run.Provenance;
import dev.benchstream.schemas.run.RequestCounts;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.run.Validity;
import dev.benchstream.schemas.run.Workload;
import dev.benchstream.schemas.verdict.Series;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The judge remembers about a hundred runs of each series, so it keeps little of each. */
public final class SlimRuns {
  private static final List<Metric> KEPT =
      List.of(
          Metric.INPUT_SEQUENCE_LENGTH, Metric.OUTPUT_SEQUENCE_LENGTH, Metric.REQUEST_ERROR_RATE);
  private static final Provenance NO_PROVENANCE = new Provenance(0, true, null, null, null);

  private SlimRuns() {}

  /** Of a run that may be another sweep's. */
  static Run of(Visit visit) {
    Series series = visit.series();
    return new Run(
        visit.run(),
        series.cluster(),
        Map.of("node", visit.node()),
        series.tool(),
        null,
        visit.time(),
        Workload.UNKNOWN,
        new RequestCounts(null, null, null, null),
        Map.of(),
        Validity.VALID,
        List.of(),
        Map.of(),
        List.of(),
        Map.of(),
        false,
        NO_PROVENANCE,
        null);
  }

  /** What names and describes a run, with its lengths and errors but no figure of speed. */
  public static Run of(Run run) {
    Map<String, Distribution> metrics = new HashMap<>();
    for (Metric metric : KEPT) {
      Distribution known = run.metrics().get(metric.word());
      if (known != null) {
        metrics.put(metric.word(), known);
      }
    }
    return new Run(
        run.id(),
        run.cluster(),
        run.labels(),
        run.tool(),
        run.toolVersion(),
        run.time(),
        Workload.UNKNOWN,
        run.requests(),
        Map.of(),
        run.validity(),
        run.findings().stream().map(finding -> new Finding(finding.code(), "")).toList(),
        metrics,
        List.of(),
        Map.of(),
        run.backfill(),
        NO_PROVENANCE,
        null);
  }
}
