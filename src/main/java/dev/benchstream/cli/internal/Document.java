package dev.benchstream.cli.internal;

import dev.benchstream.cli.Table;
import dev.benchstream.schemas.internal.Markdown;
import dev.benchstream.schemas.text.Text;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Locale;

/**
 * A report of headings, paragraphs and tables, for a terminal or as Markdown. Its text stays text.
 */
public final class Document {
  private final StringWriter text = new StringWriter();
  private final PrintWriter out = new PrintWriter(text);
  private final StringBuilder markdown = new StringBuilder();

  public Document(String title) {
    out.println(Text.printable(title));
    markdown.append("## ").append(Markdown.escaped(title)).append('\n');
  }

  public void paragraph(String words) {
    out.println();
    out.println(Text.printable(words));
    markdown.append('\n').append(Markdown.escaped(words)).append('\n');
  }

  /**
   * Adds nothing for no rows. A heading that starts with {@code >} makes its column right-aligned.
   */
  public void table(String title, List<String> headings, List<List<String>> rows) {
    if (rows.isEmpty()) {
      return;
    }
    out.println();
    out.println(Text.printable(title));
    Table table =
        new Table(
            headings.stream()
                .map(heading -> heading.toUpperCase(Locale.ROOT))
                .toArray(String[]::new));
    rows.forEach(row -> table.row(row.toArray()));
    table.print(out);
    markdown
        .append("\n### ")
        .append(Markdown.escaped(title))
        .append("\n\n")
        .append(Markdown.table(headings, rows));
  }

  public String text() {
    return text.toString();
  }

  public String markdown() {
    return markdown.toString();
  }
}
