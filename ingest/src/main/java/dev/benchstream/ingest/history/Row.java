package dev.benchstream.ingest.history;

import dev.benchstream.ingest.csv.CsvFault;
import dev.benchstream.ingest.csv.CsvNumbers;
import dev.benchstream.ingest.csv.CsvRow;
import dev.benchstream.ingest.read.HistoryRow;
import dev.benchstream.schemas.metric.Figure;
import dev.benchstream.schemas.run.Provenance;
import dev.benchstream.schemas.run.RequestCounts;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.run.Validity;
import dev.benchstream.schemas.run.Workload;
import dev.benchstream.schemas.text.Faults;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * One row of a history, kept small: there may be hundreds of thousands.
 *
 * @param values by {@link Columns#measures}; NaN where unknown
 */
@SuppressWarnings("ArrayRecordComponent") // Rows are never compared.
public record Row(
    Columns columns,
    long line,
    String series,
    String time,
    double[] values,
    Workload workload,
    Map<String, String> labels) {

  static Row read(CsvRow row, Columns columns, CsvNumbers numbers) {
    int width = columns.header().cells().size();
    if (row.cells().size() > width) {
      throw new CsvFault(
          row.line(), "the row has " + row.cells().size() + " cells, but the header has " + width);
    }

    double[] values =
        columns.measures().stream().mapToDouble(measure -> value(row, measure, numbers)).toArray();
    Map<String, String> labels = new HashMap<>();
    columns
        .labels()
        .forEach(
            (name, column) -> {
              if (!row.cell(column).isEmpty()) {
                labels.put(name, row.cell(column));
              }
            });
    String name = columns.series() < 0 ? SweepColumns.nameOf(labels) : row.cell(columns.series());
    if (name.isEmpty()) {
      throw new CsvFault(
          row.line(), "the " + (columns.series() < 0 ? "model" : "series") + " is empty");
    }
    return new Row(
        columns,
        row.line(),
        name,
        row.cell(columns.time()),
        values,
        SweepColumns.workloadOf(name, labels, numbers, row.line()),
        Map.copyOf(labels));
  }

  /** The cell without the percent sign that a spreadsheet may add to a percentage. */
  static String cell(CsvRow row, Columns.Measure measure) {
    String cell = row.cell(measure.column());
    return cell.endsWith("%")
            && (measure.figure().unit().equals("%") || measure.figure().unit().isEmpty())
        ? cell.substring(0, cell.length() - 1).strip()
        : cell;
  }

  private static double value(CsvRow row, Columns.Measure measure, CsvNumbers numbers) {
    try {
      Double value = numbers.parse(cell(row, measure), row.line());
      return value == null ? Double.NaN : value * measure.factor();
    } catch (CsvFault fault) {
      throw new CsvFault(row.line(), measure.figure() + ": " + Faults.describe(fault));
    }
  }

  public Run toRun(String id, Instant at) {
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
        HistoryRow.metrics(figures()),
        List.of(),
        Map.of(),
        false,
        new Provenance(0, true, null, null, null),
        null);
  }

  /** Those that are known. */
  Map<Figure, Double> figures() {
    Map<Figure, Double> figures = new LinkedHashMap<>();
    for (int i = 0; i < values.length; i++) {
      if (!Double.isNaN(values[i])) {
        figures.put(columns.measures().get(i).figure(), values[i]);
      }
    }
    return figures;
  }
}
