package dev.benchstream.ingest.csv;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.benchstream.ingest.file.FaultAtLine;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CsvReaderTest {
  private static CsvReader open(String text, String charset) throws IOException {
    return CsvReader.open(new ByteArrayInputStream(text.getBytes(Charset.forName(charset))));
  }

  private static List<CsvRow> rest(CsvReader reader) throws IOException {
    List<CsvRow> rows = new ArrayList<>();
    for (CsvRow row = reader.next(); row != null; row = reader.next()) {
      rows.add(row);
    }
    return rows;
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16", "UTF-16LE", "x-UTF-16LE-BOM", "UTF-32"})
  void readsEveryEncodingPastTitleAndBlankRows(String charset) throws IOException {
    CsvReader reader =
        open(
            "Results, May;;\r\n;;\r\nSeries; Start Time ;x\r\n\r\n\"caf\u00e9\nb\";1,5;\r\nc;2,5;3",
            charset);
    assertThat(reader.header(row -> row.headings().contains("start_time")).line()).isEqualTo(3);
    assertThat(rest(reader))
        .containsExactly(
            new CsvRow(5, List.of("caf\u00e9\nb", "1,5")), new CsvRow(7, List.of("c", "2,5", "3")));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a,b\n1,2",
        "a\tb\n1\t2",
        "a|b\r1|2\r",
        "sep=;\na;b\n1;2",
        "\ufeff\"a\", \"b\"\n1,2\n\n"
      })
  void findsTheDelimiter(String text) throws IOException {
    assertThat(rest(open(text, "UTF-8")))
        .extracting(CsvRow::cells)
        .containsExactly(List.of("a", "b"), List.of("1", "2"));
  }

  @Test
  void streamsPastItsBuffers() throws IOException {
    assertThat(rest(open("\u00e9\u20ac,1\n".repeat(30_000), "UTF-8")))
        .hasSize(30_000)
        .allMatch(row -> row.cell(0).equals("\u00e9\u20ac"));
  }

  @Test
  void anOpenQuoteIsAFaultAtItsRow() {
    assertThatThrownBy(() -> rest(open("a,b\n1,\"2\n3,4\n", "UTF-8")))
        .isInstanceOfSatisfying(
            FaultAtLine.class, fault -> assertThat(fault.in("f").line()).isEqualTo(2));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "1,234.5|1|1234.5",
        "1.234,5|1|1234.5",
        "1 234,5|1|1234.5",
        "1'234.5|1|1234.5",
        "1,234|0,5|1.234",
        "1,234|0.5|1234",
        "1.234|0,5|1234",
        "0,125|1|0.125",
        "1,5E+03|1|1500",
        "N/A|1|"
      })
  void readsNumbersInTheLightOfTheirNeighbours(String cell, String neighbour, Double value) {
    CsvNumbers numbers = new CsvNumbers(';');
    numbers.observe(neighbour);
    assertThat(numbers.parse(cell, 1)).isEqualTo(value);
  }

  @Test
  void namesWhatItCannotRead() {
    assertThatThrownBy(() -> new CsvNumbers(';').parse("1.234", 1))
        .hasMessageContaining("1.234 or 1234");
    assertThatThrownBy(() -> new CsvNumbers(',').parse("12 ms", 1))
        .hasMessage("'12 ms' is not a number");
    assertThat(new CsvNumbers(',').parse("1.234", 1)).isEqualTo(1.234);
  }

  @Test
  void aFileThatIsNotUnicodeKeepsItsNumbersAndLosesOnlyItsAccents() throws IOException {
    assertThat(rest(open("caf\u00e9;1\u00a0234,5\nb;2,5", "windows-1252")).get(0).cells())
        .containsExactly("caf\ufffd", "1 234,5");
  }
}
