package dev.benchstream.report;

import dev.benchstream.analyze.link.Link;
import dev.benchstream.schemas.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A report, as blocks that are rendered for a terminal or as Markdown. Whatever it is given stays
 * text in both.
 */
public final class Document {
  /** One line of a paragraph. A fact has a title, and an item is set in. */
  private record Line(@Nullable String title, boolean item, String text) {}

  private sealed interface Block {}

  private record Heading(int level, String text) implements Block {}

  private record Paragraph(List<Line> lines) implements Block {}

  private record Tabular(Table table) implements Block {}

  private record Addresses(List<Link> links) implements Block {}

  private record Fold(String summary, Document inside) implements Block {}

  private final List<Block> blocks = new ArrayList<>();
  private final List<Link> known;

  public Document() {
    this(List.of());
  }

  /** In Markdown, a cell that names what one of the links leads to becomes that link. */
  public Document(List<Link> known) {
    this.known = known;
  }

  public Document title(String text) {
    return add(new Heading(2, text));
  }

  public Document heading(String text) {
    return add(new Heading(3, text));
  }

  /** Begins a paragraph. */
  public Document paragraph(String text) {
    return add(new Paragraph(new ArrayList<>())).line(text);
  }

  /** Goes on with the last paragraph, as {@link #fact} and {@link #item} do. */
  public Document line(String text) {
    return append(new Line(null, false, text));
  }

  /** Adds nothing for an empty text. */
  public Document fact(String title, String text) {
    return text.isEmpty() ? this : append(new Line(title, false, text));
  }

  public Document item(String text) {
    return append(new Line(null, true, text));
  }

  /** Adds nothing for no rows. */
  public Document table(Table table) {
    return table.isEmpty() ? this : add(new Tabular(table));
  }

  /** The same, under a heading. */
  public Document table(String heading, List<String> columns, List<List<String>> rows) {
    return rows.isEmpty() ? this : heading(heading).table(Table.of(columns, rows));
  }

  public Document links(List<Link> links) {
    return links.isEmpty() ? this : add(new Addresses(Link.brief(links)));
  }

  /** In Markdown, only the summary shows until it is opened. */
  public Document fold(String summary, Document inside) {
    return add(new Fold(summary, inside));
  }

  public Document include(Document other) {
    blocks.addAll(other.blocks);
    return this;
  }

  private Document add(Block block) {
    blocks.add(block);
    return this;
  }

  private Document append(Line line) {
    if (!blocks.isEmpty() && blocks.get(blocks.size() - 1) instanceof Paragraph last) {
      last.lines.add(line);
      return this;
    }
    return add(new Paragraph(new ArrayList<>(List.of(line))));
  }

  public String text() {
    StringBuilder text = new StringBuilder();
    Block before = null;
    for (Block block : blocks) {
      boolean underHeading = before instanceof Heading heading && heading.level > 2;
      text.append(before == null || underHeading ? "" : "\n").append(text(block));
      before = block;
    }
    return text.toString();
  }

  private static String text(Block block) {
    if (block instanceof Heading heading) {
      return Text.printable(heading.text) + "\n";
    } else if (block instanceof Paragraph paragraph) {
      return lines(
          paragraph.lines,
          line ->
              Text.printable(
                  line.title != null
                      ? Text.format("%-10s %s", line.title, line.text)
                      : (line.item ? "  " : "") + line.text));
    } else if (block instanceof Tabular tabular) {
      return tabular.table.text();
    } else if (block instanceof Addresses addresses) {
      return lines(addresses.links, link -> Text.printable(link.line()));
    }
    return ((Fold) block).inside.text();
  }

  public String markdown() {
    return blocks.stream().map(this::markdown).collect(Collectors.joining("\n"));
  }

  private String markdown(Block block) {
    if (block instanceof Heading heading) {
      return "#".repeat(heading.level) + " " + Markdown.escaped(heading.text) + "\n";
    } else if (block instanceof Paragraph paragraph) {
      return lines(
          paragraph.lines,
          line ->
              (line.item ? "- " : "")
                  + (line.title == null ? "" : "**" + Markdown.escaped(line.title) + "** ")
                  + Markdown.escaped(line.text));
    } else if (block instanceof Tabular tabular) {
      return tabular.table.markdown(this::linked);
    } else if (block instanceof Addresses addresses) {
      return addresses.links.stream()
          .map(link -> link.kind().title() + " " + anchor(link))
          .collect(Collectors.joining(" · ", "", "\n"));
    }
    Fold fold = (Fold) block;
    return "<details><summary>"
        + Markdown.escaped(fold.summary)
        + "</summary>\n\n"
        + fold.inside.markdown()
        + "\n</details>\n";
  }

  private String linked(String cell) {
    return known.stream()
        .filter(link -> link.kind() != Link.Kind.JOB)
        .filter(
            link ->
                cell.equals(
                    link.kind() == Link.Kind.RANGE ? "commits " + link.text() : link.text()))
        .findFirst()
        .map(Document::anchor)
        .orElseGet(() -> Markdown.escaped(cell));
  }

  private static String anchor(Link link) {
    return "[" + Markdown.escaped(link.text()) + "](<" + link.url() + ">)";
  }

  private static <T> String lines(List<T> lines, Function<T, String> render) {
    return lines.stream().map(line -> render.apply(line) + "\n").collect(Collectors.joining());
  }
}
