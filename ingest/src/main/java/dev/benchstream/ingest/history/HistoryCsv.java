package dev.benchstream.ingest.history;

import dev.benchstream.ingest.csv.CsvFault;
import dev.benchstream.schemas.event.Rejection;
import dev.benchstream.schemas.run.Run;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Runs from history CSV files: one row a run, with the columns {@code series} and {@code time},
 * metrics, and any others as labels. A bad row is rejected by its line, and the rest are kept.
 */
public final class HistoryCsv {

  private final Map<String, String> renames;
  private final SortedMap<String, List<Dated>> bySeries = new TreeMap<>();
  private final List<Rejection> rejected = new ArrayList<>();
  private final Set<String> labelColumns = new TreeSet<>();

  private long rowsRead;

  private record Dated(String id, Instant time, Row row) {}

  /** {@code renames} goes from a file's heading to the name under which its column is read. */
  public HistoryCsv(Map<String, String> renames) {
    this.renames = Map.copyOf(renames);
  }

  /** Adds a file's rows. Returns false if it has no header that a history could have. */
  public boolean read(String file, InputStream in) throws IOException {
    List<Row> rows = new ArrayList<>();
    List<CsvFault> faults = new ArrayList<>();
    try {
      Columns columns = Rows.read(in, renames, rows::add, faults::add);
      if (columns == null) {
        return false;
      }
      labelColumns.addAll(columns.labels().keySet());
    } catch (CsvFault fault) {
      faults.add(fault);
    }
    file(rows, faults);
    faults.stream()
        .map(fault -> fault.in(file))
        .sorted(Comparator.comparing(rejection -> Objects.requireNonNull(rejection.line())))
        .forEach(rejected::add);
    return true;
  }

  private void file(List<Row> rows, List<CsvFault> faults) {
    TimeColumn times = new TimeColumn();
    rows.forEach(row -> times.observe(row.time()));
    for (Row row : rows) {
      try {
        Dated dated =
            new Dated(
                String.valueOf(1_000_000_000 + rowsRead++),
                times.parse(row.time(), ZoneOffset.UTC, row.line()),
                row);
        bySeries.computeIfAbsent(row.series(), name -> new ArrayList<>()).add(dated);
      } catch (CsvFault fault) {
        faults.add(fault);
      }
    }
  }

  /** The values of the {@code series} column, in order. */
  public List<String> series() {
    return List.copyOf(bySeries.keySet());
  }

  /** Builds one series' runs. Their ids keep rows of one time in the order of the files. */
  public List<Run> runs(String series) {
    return bySeries.getOrDefault(series, List.of()).stream()
        .map(dated -> dated.row().toRun(dated.id, dated.time))
        .toList();
  }

  /** The columns that were not taken for metrics, among which a misspelt one would be. */
  public List<String> labelColumns() {
    return List.copyOf(labelColumns);
  }

  public List<Rejection> rejected() {
    return List.copyOf(rejected);
  }
}
