package dev.benchstream.ingest.history;

import dev.benchstream.ingest.csv.CsvFault;
import dev.benchstream.ingest.csv.CsvNumbers;
import dev.benchstream.ingest.csv.CsvReader;
import dev.benchstream.ingest.csv.CsvRow;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Streams a history's rows. */
public final class Rows {
  // How much is searched for the file's decimal mark before any row is read.
  private static final int SAMPLE_ROWS = 5000;
  private static final int SAMPLE_BYTES = 16 << 20;
  private static final int CELL_BYTES = 48;

  private Rows() {}

  /**
   * Hands over each row or its fault, which includes one that {@code rows} throws.
   *
   * @return null if the file has no header that a history could have
   * @throws CsvFault if its header cannot be used
   */
  public static @Nullable Columns read(
      InputStream in, Map<String, String> renames, Consumer<Row> rows, Consumer<CsvFault> faults)
      throws IOException {
    try (CsvReader csv = CsvReader.open(in)) {
      CsvRow header = csv.header(row -> Columns.looksLikeHeader(row, renames));
      if (header == null) {
        return null;
      }
      Columns columns = new Columns(header, renames);
      CsvNumbers numbers = csv.numbers();
      List<CsvRow> batch = new ArrayList<>();
      for (boolean first = true, more = true; more; first = false) {
        more = fill(batch, csv, faults);
        if (first) {
          batch.forEach(
              row ->
                  columns.measures().forEach(measure -> numbers.observe(Row.cell(row, measure))));
        }
        for (CsvRow row : batch) {
          try {
            // Files that were joined end to end repeat their header.
            if (!row.cells().equals(header.cells())) {
              rows.accept(Row.read(row, columns, numbers));
            }
          } catch (CsvFault fault) {
            faults.accept(fault);
          }
        }
      }
      return columns;
    }
  }

  /** Replaces the batch with the next rows; false when no more can be read after them. */
  private static boolean fill(List<CsvRow> batch, CsvReader csv, Consumer<CsvFault> faults)
      throws IOException {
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
    } catch (CsvFault fault) {
      faults.accept(fault);
    }
    return false;
  }
}
