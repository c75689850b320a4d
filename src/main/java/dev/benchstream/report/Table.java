package dev.benchstream.report;

import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.text.Word;
import java.io.PrintWriter;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Aligned columns for a terminal. Cells are made printable, and an unknown one shows as "-". */
public final class Table {
  private final List<List<String>> rows = new ArrayList<>();
  private final boolean[] rightAligned;

  /** A heading that starts with {@code >} makes its column right-aligned. */
  public Table(String... headings) {
    rightAligned = new boolean[headings.length];
    List<String> titles = new ArrayList<>();
    for (int i = 0; i < headings.length; i++) {
      rightAligned[i] = headings[i].startsWith(">");
      titles.add(headings[i].substring(rightAligned[i] ? 1 : 0));
    }
    rows.add(titles);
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

  public void print(PrintWriter out) {
    int[] widths = new int[rightAligned.length];
    for (List<String> row : rows) {
      Arrays.setAll(widths, i -> Math.max(widths[i], row.get(i).length()));
    }
    for (List<String> row : rows) {
      StringJoiner line = new StringJoiner("  ");
      for (int i = 0; i < widths.length; i++) {
        String padding = " ".repeat(widths[i] - row.get(i).length());
        line.add(rightAligned[i] ? padding + row.get(i) : row.get(i) + padding);
      }
      out.println(line.toString().stripTrailing());
    }
  }
}
