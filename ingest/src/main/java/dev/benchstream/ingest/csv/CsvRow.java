package dev.benchstream.ingest.csv;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * One row with content. Cells are stripped, and empty ones at the end are left out.
 *
 * @param line the line of the file on which the row starts, from 1
 */
public record CsvRow(long line, List<String> cells) {
  private static final Pattern SEPARATORS = Pattern.compile("[\\h\\s_-]+");

  /** Empty past the row's end. */
  public String cell(int column) {
    return column < cells.size() ? cells.get(column) : "";
  }

  /** The cells as names, so that "Start Time" and "start_time" are the same heading. */
  public List<String> headings() {
    return cells.stream()
        .map(cell -> SEPARATORS.matcher(cell.toLowerCase(Locale.ROOT)).replaceAll("_"))
        .toList();
  }
}
