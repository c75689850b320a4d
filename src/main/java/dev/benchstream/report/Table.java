package dev.benchstream.report;

import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.text.Word;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Rows of a {@link Document}. An unknown cell shows as "-". */
public final class Table {
  private static final Pattern NOT_A_PERCENTILE = Pattern.compile("\\b(?!p\\d+\\b)\\w+");

  private final List<String> headings;
  private final List<List<String>> rows = new ArrayList<>();

  /** A heading that starts with {@code >} makes its column right-aligned. */
  public Table(String... headings) {
    this.headings = List.of(headings);
  }

  public static Table of(List<String> headings, List<? extends List<?>> rows) {
    Table table = new Table(headings.toArray(String[]::new));
    rows.forEach(row -> table.row(row.toArray()));
    return table;
  }

  public void row(@Nullable Object... cells) {
    rows.add(Arrays.stream(cells).map(Table::show).toList());
  }

  private static String show(@Nullable Object cell) {
    if (cell instanceof Double number) {
      return Text.number(number);
    }
    if (cell instanceof Word word) {
      return word.word();
    }
    if (cell instanceof Instant time) {
      return time.truncatedTo(ChronoUnit.SECONDS).toString();
    }
    return cell == null ? "-" : Text.printable(cell.toString());
  }

  boolean isEmpty() {
    return rows.isEmpty();
  }

  String text() {
    List<List<String>> lines = new ArrayList<>(rows);
    lines.add(
        0,
        titles(
            title ->
                NOT_A_PERCENTILE
                    .matcher(title)
                    .replaceAll(word -> word.group().toUpperCase(Locale.ROOT))));
    int[] widths = new int[headings.size()];
    for (List<String> row : lines) {
      Arrays.setAll(widths, i -> Math.max(widths[i], row.get(i).length()));
    }
    StringBuilder text = new StringBuilder();
    for (List<String> row : lines) {
      StringJoiner line = new StringJoiner("  ");
      for (int i = 0; i < widths.length; i++) {
        String padding = " ".repeat(widths[i] - row.get(i).length());
        line.add(headings.get(i).startsWith(">") ? padding + row.get(i) : row.get(i) + padding);
      }
      text.append(line.toString().stripTrailing()).append('\n');
    }
    return text.toString();
  }

  /** {@code cell} makes Markdown of a cell's text. */
  String markdown(UnaryOperator<String> cell) {
    return Stream.concat(
            Stream.of(
                titles(Markdown::escaped),
                headings.stream().map(one -> one.startsWith(">") ? "--:" : "---").toList()),
            rows.stream().map(row -> row.stream().map(cell).toList()))
        .map(row -> "| " + String.join(" | ", row) + " |\n")
        .collect(Collectors.joining());
  }

  private List<String> titles(UnaryOperator<String> show) {
    return headings.stream()
        .map(heading -> Text.printable(heading.replaceFirst("^>", "")))
        .map(show)
        .toList();
  }
}
