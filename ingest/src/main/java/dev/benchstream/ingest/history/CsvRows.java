package dev.benchstream.ingest.history;

import dev.benchstream.ingest.csv.CsvNumbers;
import dev.benchstream.ingest.csv.CsvReader;
import dev.benchstream.ingest.csv.CsvRow;
import dev.benchstream.ingest.file.FaultAtLine;
import dev.benchstream.schemas.metric.Figure;
import dev.benchstream.schemas.text.Faults;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The rows of a history CSV. */
final class CsvRows {
  // How much is searched for the file's decimal mark before any row is read.
  private static final int SAMPLE_ROWS = 5000;
  private static final int SAMPLE_BYTES = 16 << 20;
  private static final int CELL_BYTES = 48;

  private final CsvReader csv;
  private final Columns columns;
  private final CsvNumbers numbers;
  private final Rows rows;

  private CsvRows(CsvReader csv, Columns columns, Rows rows) {
    this.csv = csv;
    this.columns = columns;
    this.rows = rows;
    numbers = csv.numbers();
  }

  /** Empty if no header is one that a history could have. Throws if its header cannot be used. */
  static Optional<Rows.Contents> read(InputStream in, Map<String, String> renames, Rows rows)
      throws IOException {
    try (CsvReader csv = CsvReader.open(in)) {
      CsvRow header = csv.header(row -> Columns.looksLikeHeader(row, renames));
      if (header == null) {
        return Optional.empty();
      }
      Columns columns = new Columns(header, renames);
      new CsvRows(csv, columns, rows).readAll();
      return Optional.of(
          new Rows.Contents(List.copyOf(columns.labels().keySet()), List.of(), List.of()));
    }
  }

  private void readAll() throws IOException {
    List<CsvRow> batch = new ArrayList<>();
    for (boolean first = true, more = true; more; first = false) {
      more = fill(batch);
      if (first) {
        batch.forEach(
            row -> columns.measures().forEach(measure -> numbers.observe(cell(row, measure))));
      }
      for (CsvRow row : batch) {
        try {
          // Files that were joined end to end repeat their header.
          if (!row.cells().equals(columns.header().cells())) {
            rows.accept(cellsOf(row), numbers);
          }
        } catch (FaultAtLine fault) {
          rows.reject(fault);
        }
      }
    }
  }

  /** Replaces the batch with the next rows; false when no more can be read after them. */
  private boolean fill(List<CsvRow> batch) throws IOException {
    batch.clear();
    long bytes = 0;
    try {
      for (CsvRow row = csv.next(); row != null; row = csv.next()) {
        batch.add(row);
        bytes += row.cells().stream().mapToInt(cell -> CELL_BYTES + cell.length()).sum();
        if (batch.size() == SAMPLE_ROWS || bytes > SAMPLE_BYTES) {
          return true;
        }
      }
    } catch (FaultAtLine fault) {
      rows.reject(fault);
    }
    return false;
  }

  private Rows.Cells cellsOf(CsvRow row) {
    int width = columns.header().cells().size();
    if (row.cells().size() > width) {
      throw new FaultAtLine(
          row.line(), "the row has " + row.cells().size() + " cells, but the header has " + width);
    }
    Map<Figure, Double> figures = new LinkedHashMap<>();
    for (Columns.Measure measure : columns.measures()) {
      try {
        Optional.ofNullable(numbers.parse(cell(row, measure), row.line()))
            .ifPresent(
                value -> figures.put(measure.figure(), measure.conversion().applyAsDouble(value)));
      } catch (FaultAtLine fault) {
        throw new FaultAtLine(row.line(), measure.figure() + ": " + Faults.describe(fault));
      }
    }
    Map<String, String> labels = new HashMap<>();
    columns.labels().forEach((name, column) -> labels.put(name, row.cell(column)));
    labels.values().removeIf(String::isEmpty);
    return new Rows.Cells(
        row.line(),
        columns.series() < 0 ? List.of() : List.of(row.cell(columns.series())),
        row.cell(columns.time()),
        figures,
        labels);
  }

  /** The cell without the percent sign that a spreadsheet may add to a percentage. */
  private static String cell(CsvRow row, Columns.Measure measure) {
    String cell = row.cell(measure.column());
    return cell.endsWith("%")
            && (measure.figure().unit().equals("%") || measure.figure().unit().isEmpty())
        ? cell.substring(0, cell.length() - 1).strip()
        : cell;
  }
}
