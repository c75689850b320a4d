package dev.benchstream.ingest.history;

import dev.benchstream.ingest.read.HistoryRow;
import dev.benchstream.schemas.metric.Figure;
import dev.benchstream.schemas.run.Provenance;
import dev.benchstream.schemas.run.RequestCounts;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.run.Validity;
import dev.benchstream.schemas.run.Workload;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * One run of a history, of either kind.
 *
 * @param named whether the file names the series; else the name is made of the row's cells
 * @param figures those that are known
 * @param labels all other cells, those of the workload among them
 */
record Row(
    long line,
    String series,
    boolean named,
    String time,
    Map<Figure, Double> figures,
    Workload workload,
    Map<String, String> labels) {

  Run toRun(String id, Instant at) {
    Map<String, String> own = new HashMap<>(labels);
    String cluster = Objects.requireNonNullElse(own.remove("cluster"), "");
    String tool = Objects.requireNonNullElse(own.remove("tool"), "");
    return new Run(
        id,
        cluster,
        Map.copyOf(own),
        tool,
        null,
        at,
        workload,
        RequestCounts.UNKNOWN,
        Map.of(),
        Validity.VALID,
        List.of(),
        HistoryRow.metrics(figures),
        List.of(),
        Map.of(),
        false,
        new Provenance(0, true, null, null, null),
        null);
  }
}
