package dev.benchstream.ingest.csv;

import dev.benchstream.ingest.file.FaultAtLine;
import dev.benchstream.ingest.json.LenientJson;
import dev.benchstream.schemas.text.Text;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads one file's numbers, with thousands separators and either decimal mark. A cell such as
 * {@code 1,234} can mean two things, so let the reader {@link #observe} the file's other numbers
 * first.
 */
public final class CsvNumbers {
  /** Besides what means unknown in JSON. */
  private static final Set<String> UNKNOWN = Set.of("-", "--", "\u2013", "\u2014", "#n/a", "na");

  private static final Pattern WITH_POINT = form(",", "\\.");
  private static final Pattern WITH_COMMA = form("\\.", ",");

  private final char delimiter;
  private boolean sawPoint;
  private boolean sawComma;

  CsvNumbers(char delimiter) {
    this.delimiter = delimiter;
  }

  /** For numbers with a decimal point, from outside a CSV file. */
  public static CsvNumbers plain() {
    return new CsvNumbers(',');
  }

  private static Pattern form(String group, String mark) {
    String whole =
        "(\\d+|[1-9]\\d{0,2}(("
            + group
            + "\\d\\d){0,9}("
            + group
            + "\\d{3}){1,9}|([ '\u2019]\\d{3}){1,9}))";
    return Pattern.compile(
        "[-+\u2212]?(" + whole + "(" + mark + "\\d*)?|" + mark + "\\d+)([eE][-+]?\\d{1,3})?");
  }

  /**
   * Learns the decimal mark from a cell that can be read in one way only. Other cells are ignored.
   */
  public void observe(String cell) {
    boolean point = WITH_POINT.matcher(cell).matches();
    boolean comma = WITH_COMMA.matcher(cell).matches();
    sawPoint |= point && !comma;
    sawComma |= comma && !point;
  }

  /** Whether the cell has two readings that the numbers observed so far do not decide between. */
  public boolean isAmbiguous(String cell) {
    return sawPoint == sawComma
        && (cell.indexOf('.') >= 0 || cell.indexOf(',') >= 0)
        && WITH_POINT.matcher(cell).matches()
        && WITH_COMMA.matcher(cell).matches();
  }

  /**
   * The cell's value; null for an empty cell and for the likes of N/A.
   *
   * @throws FaultAtLine if it is not a number, or could be either of two
   */
  public @Nullable Double parse(String cell, long line) {
    boolean point = WITH_POINT.matcher(cell).matches();
    boolean comma = WITH_COMMA.matcher(cell).matches();
    if (!point && !comma) {
      if (LenientJson.meansUnknown(cell) || UNKNOWN.contains(cell.toLowerCase(Locale.ROOT))) {
        return null;
      }
      throw new FaultAtLine(line, Text.quote(cell) + " is not a number");
    }
    double value = valueOf(cell, point && !(comma && prefersComma(cell, line)) ? '.' : ',');
    return Double.isFinite(value) ? value : null;
  }

  private boolean prefersComma(String cell, long line) {
    if (!isAmbiguous(cell)) {
      return sawComma;
    }
    // Locales with a decimal comma save with semicolons, so elsewhere a point is a point.
    if (!sawComma && (delimiter == ',' || (delimiter != ';' && cell.indexOf('.') >= 0))) {
      return false;
    }
    throw new FaultAtLine(
        line,
        Text.quote(cell)
            + " is ambiguous: it could be "
            + Text.exact(valueOf(cell, '.'))
            + " or "
            + Text.exact(valueOf(cell, ','))
            + ", and the file's other numbers do not tell; save it with commas between cells and decimal points");
  }

  private static double valueOf(String cell, char mark) {
    StringBuilder plain = new StringBuilder(cell.length());
    for (int i = 0; i < cell.length(); i++) {
      char c = cell.charAt(i);
      if (c == mark) {
        plain.append('.');
      } else if (c == '\u2212') {
        plain.append('-');
      } else if (".,' \u2019".indexOf(c) < 0) {
        plain.append(c);
      }
    }
    return Double.parseDouble(plain.toString());
  }
}
