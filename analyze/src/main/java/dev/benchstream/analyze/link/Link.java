package dev.benchstream.analyze.link;

import dev.benchstream.schemas.text.Word;
import java.util.List;

/**
 * An http or https address of something outside benchstream.
 *
 * @param text what it leads to: a commit, a range of them, a build or a ticket
 */
public record Link(Kind kind, String text, String url) {
  /** What it leads to. */
  public enum Kind implements Word {
    COMMIT("Commit"),
    RANGE("Commits"),
    JOB("CI job"),
    TICKET("Ticket");

    private final String title;

    Kind(String title) {
      this.title = title;
    }

    public String title() {
      return title;
    }
  }

  /** For a message. */
  public String line() {
    return kind.title + ": " + url;
  }

  /** Without the single commits where there is a range, to keep a message short. */
  public static List<Link> brief(List<Link> links) {
    boolean ranged = links.stream().anyMatch(link -> link.kind == Kind.RANGE);
    return links.stream().filter(link -> !ranged || link.kind != Kind.COMMIT).toList();
  }
}
