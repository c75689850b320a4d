package dev.benchstream.ingest.history;

import dev.benchstream.ingest.csv.CsvFault;
import dev.benchstream.ingest.csv.CsvNumbers;
import dev.benchstream.ingest.csv.CsvReader;
import dev.benchstream.ingest.csv.CsvRow;
import dev.benchstream.schemas.Rejection;
import dev.benchstream.schemas.Run;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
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
public final class History {
  /** How many rows are searched for the file's decimal mark before any is read. */
  private static final int SAMPLE_ROWS = 5000;

  private final Map<String, String> renames;
  private final SortedMap<String, List<Dated>> bySeries = new TreeMap<>();
  private final List<Rejection> rejected = new ArrayList<>();
  private final Set<String> labelColumns = new TreeSet<>();

  private long rowsRead;

  private record Dated(String id, Instant time, Row row) {}

  /** {@code renames} goes from a file's heading to the name under which its column is read. */
  public History(Map<String, String> renames) {
    this.renames = Map.copyOf(renames);
  }

  /** Adds a file's rows. Returns false if it has no header that a history could have. */
  public boolean read(String file, InputStream in) throws IOException {
    List<Row> rows = new ArrayList<>();
    List<CsvFault> faults = new ArrayList<>();
    try (CsvReader csv = CsvReader.open(in)) {
      CsvRow header = csv.header(row -> Columns.looksLikeHeader(row, renames));
      if (header == null) {
        return false;
      }
      Columns columns = new Columns(header, renames);
      labelColumns.addAll(columns.labels().keySet());
      readRows(csv, columns, rows, faults);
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

  private static void readRows(
      CsvReader csv, Columns columns, List<Row> rows, List<CsvFault> faults) throws IOException {
    CsvNumbers numbers = csv.numbers();
    List<CsvRow> batch = new ArrayList<>();
    for (boolean first = true, more = true; more; first = false) {
      more = fill(batch, csv, faults);
      if (first) {
        batch.forEach(
            row -> columns.measures().forEach(measure -> numbers.observe(Row.cell(row, measure))));
      }
      for (CsvRow row : batch) {
        try {
          // Files that were joined end to end repeat their header.
          if (!row.cells().equals(columns.header().cells())) {
            rows.add(Row.read(row, columns, numbers));
          }
        } catch (CsvFault fault) {
          faults.add(fault);
        }
      }
    }
  }

  /** Replaces the batch with the next rows; false when no more can be read after them. */
  private static boolean fill(List<CsvRow> batch, CsvReader csv, List<CsvFault> faults)
      throws IOException {
    batch.clear();
    try {
      for (CsvRow row = csv.next(); row != null; row = csv.next()) {
        batch.add(row);
        if (batch.size() == SAMPLE_ROWS) {
          return true;
        }
      }
    } catch (CsvFault fault) {
      faults.add(fault);
    }
    return false;
  }

  private void file(List<Row> rows, List<CsvFault> faults) {
    Times times = new Times();
    rows.forEach(row -> times.observe(row.time()));
    for (Row row : rows) {
      try {
        Dated dated =
            new Dated(
                String.valueOf(1_000_000_000 + rowsRead++),
                times.parse(row.time(), row.line()),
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
        .map(dated -> dated.row.toRun(dated.id, dated.time))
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
