package dev.benchstream.schemas.text;

import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Markdown in which users' text stays text. */
public final class Markdown {
  private static final Pattern MARKUP = Pattern.compile("[\\\\`*_\\[\\]<>|~&$#!]");
  // Forges link these even when escaped: mentions, issue numbers, addresses, emoji.
  private static final Pattern AUTOLINK = Pattern.compile("(?i)@|[#!](?=\\d)|:(?=\\S)|www(?=\\.)");

  private Markdown() {}

  public static String escaped(String text) {
    return AUTOLINK
        .matcher(MARKUP.matcher(Text.printable(text)).replaceAll("\\\\$0"))
        .replaceAll("$0&#8203;");
  }

  /** A heading that starts with {@code >} is that of a right-aligned column. */
  public static String table(List<String> headings, List<List<String>> rows) {
    return table(headings, rows, Markdown::escaped);
  }

  /** {@code cell} makes Markdown of a cell's text. */
  public static String table(
      List<String> headings, List<List<String>> rows, UnaryOperator<String> cell) {
    return row(headings, heading -> escaped(heading.replaceFirst("^>", "")))
        + row(headings, heading -> heading.startsWith(">") ? "--:" : "---")
        + rows.stream().map(cells -> row(cells, cell)).collect(Collectors.joining());
  }

  private static String row(List<String> cells, UnaryOperator<String> show) {
    return cells.stream().map(show).collect(Collectors.joining(" | ", "| ", " |\n"));
  }
}
