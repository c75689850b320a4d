package dev.benchstream.ingest.read.aiperf;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.benchstream.ingest.csv.CsvNumbers;
import dev.benchstream.ingest.csv.CsvReader;
import dev.benchstream.ingest.csv.CsvRow;
import dev.benchstream.ingest.file.FaultAtLine;
import dev.benchstream.schemas.text.UserError;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Turns the CSV files of aiperf and genai-perf into the documents of {@link NvidiaTable}. Telemetry
 * is left out.
 */
public final class CsvTables {
  private static final int MAX_ROWS = 10_000;
  private static final Set<String> STATISTICS = Set.of(NvidiaMetrics.STATISTICS.split(" "));
  private static final Pattern METRIC_LABEL = Pattern.compile("[\\p{L}\\d _()%/+.-]{1,100}");
  private static final Pattern ANALYZE_COLUMN =
      Pattern.compile("(?:(p\\d\\d?|avg|min|max)\\.? )?(.*\\))", Pattern.CASE_INSENSITIVE);
  private static final Set<String> ANALYZE_SETTINGS =
      Set.of("concurrency", "request_rate", "isl", "num_prompts");

  private record Line(CsvRow header, List<String> columns, CsvRow row) {
    String cell(String column) {
      return columns.contains(column) ? row.cell(columns.indexOf(column)) : "";
    }
  }

  private final List<Line> lines = new ArrayList<>();
  private final CsvNumbers numbers;

  private CsvTables(CsvNumbers numbers) {
    this.numbers = numbers;
  }

  /**
   * A document for each run; none if the file is some other CSV. Throws {@link FaultAtLine} or
   * {@link UserError}.
   */
  public static List<ObjectNode> read(InputStream in) throws IOException {
    try (CsvReader reader = CsvReader.open(in)) {
      CsvRow header = reader.header(row -> isWanted(row.headings()));
      if (header == null) {
        return List.of();
      }
      CsvTables tables = new CsvTables(reader.numbers());
      tables.collect(reader, header);
      return header.headings().contains("config_name")
          ? tables.lines.stream().map(tables::analyzed).toList()
          : List.of(tables.summary());
    }
  }

  private static boolean isWanted(List<String> columns) {
    if (columns.contains("config_name")) {
      return columns.stream()
          .anyMatch(
              column ->
                  column.contains("request_latency") || column.contains("request_throughput"));
    }
    return columns.contains("metric")
        && (columns.contains("avg") || columns.contains("value"))
        && columns.stream()
            .noneMatch(
                column ->
                    column.startsWith("gpu")
                        || Set.of("endpoint", "timeslice", "unit").contains(column));
  }

  private void collect(CsvReader reader, CsvRow first) throws IOException {
    CsvRow header = first;
    for (CsvRow row = reader.next(); row != null; row = reader.next()) {
      if (row.headings().contains("metric") || row.headings().contains("config_name")) {
        header = row;
      } else if (isWanted(header.headings()) && row.cells().size() > 1) {
        if (lines.size() == MAX_ROWS) {
          throw new FaultAtLine(row.line(), "more rows than the limit of " + MAX_ROWS);
        }
        if (row.cells().size() > header.cells().size()) {
          throw new FaultAtLine(
              row.line(),
              "the row has more cells than its header; a number with a comma needs quotes");
        }
        row.cells().forEach(numbers::observe);
        lines.add(new Line(header, header.headings(), row));
      }
    }
  }

  private ObjectNode summary() {
    ObjectNode document = JsonNodeFactory.instance.objectNode();
    ArrayNode table = document.putArray("csv");
    for (Line line : lines) {
      if (METRIC_LABEL.matcher(line.cell("metric")).matches()) {
        ObjectNode row = table.addObject().put("metric", line.cell("metric"));
        for (String column : line.columns) {
          if (column.equals("value") || STATISTICS.contains(column)) {
            row.put(
                column.equals("value") ? "avg" : column,
                numbers.parse(line.cell(column), line.row.line()));
          }
        }
      }
    }
    if (table.isEmpty()) {
      throw new UserError("the table has no rows of metrics");
    }
    return document;
  }

  private ObjectNode analyzed(Line line) {
    ObjectNode document = JsonNodeFactory.instance.objectNode();
    ObjectNode settings =
        document.putObject("analyze").put("config_name", line.cell("config_name"));
    Map<String, ObjectNode> rows = new LinkedHashMap<>();
    for (int i = 0; i < line.columns.size(); i++) {
      Matcher column = ANALYZE_COLUMN.matcher(line.header.cell(i));
      if (ANALYZE_SETTINGS.contains(line.columns.get(i))) {
        settings.put(line.columns.get(i), numbers.parse(line.row.cell(i), line.row.line()));
      } else if (column.matches()) {
        rows.computeIfAbsent(column.group(2), label -> document.objectNode().put("metric", label))
            .put(
                column.group(1) == null ? "avg" : column.group(1).toLowerCase(Locale.ROOT),
                numbers.parse(line.row.cell(i), line.row.line()));
      }
    }
    document.putArray("csv").addAll(rows.values());
    return document;
  }
}
