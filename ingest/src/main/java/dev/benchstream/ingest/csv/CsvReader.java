package dev.benchstream.ingest.csv;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.dataformat.csv.CsvFactory;
import com.fasterxml.jackson.dataformat.csv.CsvParser;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import dev.benchstream.ingest.file.FaultAtLine;
import dev.benchstream.schemas.text.Encodings;
import java.io.BufferedReader;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Streams the rows of a CSV file as spreadsheets save it: in UTF-8 or UTF-16, with commas,
 * semicolons, tabs or bars, a {@code sep=} line, title rows and blank rows. Faults in the content
 * are {@link FaultAtLine}s.
 */
public final class CsvReader implements Closeable {
  private static final int SAMPLE_CHARS = 1 << 16;
  private static final int MAX_CELL_CHARS = 1 << 16;
  private static final int MAX_COLUMNS = 16_384;
  private static final int MAX_ROW_CHARS = 1 << 22;
  private static final int MAX_TITLE_ROWS = 50;
  private static final CsvFactory FACTORY =
      CsvFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder().maxStringLength(MAX_CELL_CHARS).build())
          .enable(CsvParser.Feature.TRIM_SPACES)
          .build();

  /** What remains of a no-break space within a number, in a file that is not Unicode. */
  private static final Pattern LOST_SPACE = Pattern.compile("(?<=\\d)\ufffd(?=\\d{3})");

  private final CsvParser parser;
  private final char delimiter;

  private CsvReader(Reader text, char delimiter) throws IOException {
    this.delimiter = delimiter;
    parser = FACTORY.createParser(text);
    parser.setSchema(CsvSchema.emptySchema().withColumnSeparator(delimiter));
  }

  /** Closing the reader closes the stream. */
  public static CsvReader open(InputStream in) throws IOException {
    BufferedReader text = new BufferedReader(Encodings.reader(in), SAMPLE_CHARS);
    text.mark(SAMPLE_CHARS + 1);
    char[] sample = new char[SAMPLE_CHARS];
    int length = 0;
    for (int read = 0;
        read >= 0 && length < sample.length;
        read = text.read(sample, length, sample.length - length)) {
      length += read;
    }
    text.reset();
    return new CsvReader(text, Delimiters.of(new String(sample, 0, length)));
  }

  /** A reader for this file's numbers, which has yet to observe any. */
  public CsvNumbers numbers() {
    return new CsvNumbers(delimiter);
  }

  /** Skips title rows: the first row that looks like a header, or null if none is near the top. */
  public @Nullable CsvRow header(Predicate<CsvRow> looksLikeHeader) throws IOException {
    for (int skipped = 0; skipped <= MAX_TITLE_ROWS; skipped++) {
      CsvRow row = next();
      if (row == null || looksLikeHeader.test(row)) {
        return row;
      }
    }
    return null;
  }

  /** The next row that is not blank, or null at the end. */
  public @Nullable CsvRow next() throws IOException {
    while (true) {
      CsvRow row = nextRow();
      if (row == null
          || !(row.cells().isEmpty()
              || (row.line() == 1 && row.cell(0).equalsIgnoreCase("sep=")))) {
        return row;
      }
    }
  }

  private @Nullable CsvRow nextRow() throws IOException {
    long line = parser.currentLocation().getLineNr();
    List<String> cells = new ArrayList<>();
    try {
      if (parser.nextToken() == null) {
        return null;
      }
      for (int chars = 0; parser.nextToken() == JsonToken.VALUE_STRING; ) {
        if (cells.isEmpty()) {
          line = parser.currentTokenLocation().getLineNr();
        }
        cells.add(stripped(parser.getText()));
        chars += parser.getTextLength();
        if (cells.size() > MAX_COLUMNS || chars > MAX_ROW_CHARS) {
          throw new FaultAtLine(
              line, "the row is over the limit of " + MAX_COLUMNS + " columns or 4 MiB");
        }
      }
    } catch (JsonProcessingException e) {
      throw new FaultAtLine(
          line,
          "a quote is not closed or is followed by more text, or a cell is over the limit of 64 KiB");
    }
    while (!cells.isEmpty() && cells.get(cells.size() - 1).isEmpty()) {
      cells.remove(cells.size() - 1);
    }
    return new CsvRow(line, cells);
  }

  private static String stripped(String cell) {

    return LOST_SPACE
        .matcher(cell)
        .replaceAll(" ")
        .replace('\u00a0', ' ')
        .replace('\u202f', ' ')
        .strip();
  }

  @Override
  public void close() throws IOException {
    parser.close();
  }
}
