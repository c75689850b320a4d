package dev.benchstream.report;

import dev.benchstream.analyze.link.Link;
import dev.benchstream.schemas.text.Markdown;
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

  private final List<Link> links;

  /** In Markdown, a cell that names what one of the links leads to becomes that link. */
  public Document(String title, List<Link> links) {
    this.links = links;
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
        .append(Markdown.table(headings, rows, this::linked));
  }

  private String linked(String cell) {
    return links.stream()
        .filter(link -> link.kind() != Link.Kind.JOB)
        .filter(
            link ->
                cell.equals(
                    link.kind() == Link.Kind.RANGE ? "commits " + link.text() : link.text()))
        .findFirst()
        .map(Link::markdown)
        .orElseGet(() -> Markdown.escaped(cell));
  }

  /** Its links, as a paragraph. */
  public void listLinks() {
    if (!links.isEmpty()) {
      out.println();
      Link.brief(links).forEach(link -> out.println(Text.printable(link.line())));
      markdown.append('\n').append(Link.markdown(links)).append('\n');
    }
  }

  public String text() {
    return text.toString();
  }

  public String markdown() {
    return markdown.toString();
  }
}
