package dev.benchstream.schemas.text;

import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** CSV in which users' text stays text when a spreadsheet opens it. */
public final class SpreadsheetCsv {
  // Without it, Excel reads UTF-8 as the local code page.
  private static final String BYTE_ORDER_MARK = Character.toString(0xFEFF);
  // A formula's first character; or what would become a number or a date, such as commit 1234e56.
  private static final Pattern NOT_TAKEN_AS_TEXT =
      Pattern.compile(
          "(?s)\\s*[=+\\-@\\x{FF1D}\\x{FF0B}\\x{FF0D}\\x{FF20}].*|[\\d\\s.,:/eE%+-]*\\d[\\d\\s.,:/eE%+-]*");

  private SpreadsheetCsv() {}

  /** Takes the product's own names, which need no quotes. */
  public static String header(Stream<String> names) {
    return names.collect(Collectors.joining(",", BYTE_ORDER_MARK, "\r\n"));
  }

  public static String line(Stream<? extends @Nullable Object> values) {
    return values.map(SpreadsheetCsv::cell).collect(Collectors.joining(",", "", "\r\n"));
  }

  private static String cell(@Nullable Object value) {
    if (value instanceof String text) {
      String shown = Text.printable(text);
      return "\""
          + (NOT_TAKEN_AS_TEXT.matcher(shown).matches() ? "'" : "")
          + shown.replace("\"", "\"\"")
          + "\"";
    }
    if (value instanceof Double number) {
      return Text.exact(number);
    }
    return value instanceof Word word ? word.word() : Objects.toString(value, "");
  }
}
