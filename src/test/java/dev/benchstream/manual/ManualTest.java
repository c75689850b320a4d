package dev.benchstream.manual;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The manual's links lead somewhere, and its index is whole. */
class ManualTest {
  private static final Path ROOT = Path.of("..").toAbsolutePath().normalize();
  private static final Path INDEX = ROOT.resolve("docs/README.md");
  private static final Pattern FENCE = Pattern.compile("(?ms)^ *```.*?^ *```$");
  private static final Pattern LINK = Pattern.compile("]\\((?![a-z]+:)([^)\\s#]*)#?([^)\\s]*)\\)");
  private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.+)$");

  private record Link(String text, Path target, String anchor) {}

  @Test
  void everyRelativeLinkAndAnchorResolves() throws IOException {
    List<Path> pages = new ArrayList<>(manual());
    Stream.of("README.md", "CONTRIBUTING.md", "CHANGELOG.md", "examples/README.md")
        .map(ROOT::resolve)
        .forEach(pages::add);

    List<String> broken = new ArrayList<>();
    for (Path page : pages) {
      for (Link link : links(page)) {
        if (!Files.exists(link.target())
            || (!link.anchor().isEmpty() && !anchors(link.target()).contains(link.anchor()))) {
          broken.add(ROOT.relativize(page) + ": " + link.text());
        }
      }
    }

    assertThat(broken).isEmpty();
  }

  @Test
  void theIndexListsEveryPage() throws IOException {
    List<Path> listed = links(INDEX).stream().map(Link::target).toList();

    assertThat(manual()).filteredOn(page -> !listed.contains(page)).containsExactly(INDEX);
  }

  private static List<Path> manual() throws IOException {
    try (Stream<Path> files = Files.walk(ROOT.resolve("docs"))) {
      return files.filter(file -> file.toString().endsWith(".md")).sorted().toList();
    }
  }

  private static String prose(Path page) throws IOException {
    return FENCE.matcher(Files.readString(page)).replaceAll("");
  }

  private static List<Link> links(Path page) throws IOException {
    return LINK.matcher(prose(page))
        .results()
        .map(
            link ->
                new Link(
                    link.group().substring(1),
                    link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1)).normalize(),
                    link.group(2)))
        .toList();
  }

  /** As GitHub makes them: no punctuation, hyphens for spaces, and a number on a repeat. */
  private static Set<String> anchors(Path page) throws IOException {
    Set<String> anchors = new HashSet<>();
    for (var heading : HEADING.matcher(prose(page)).results().toList()) {
      String name =
          heading
              .group(1)
              .toLowerCase(Locale.ROOT)
              .replaceAll("[^\\p{L}\\p{N} _-]", "")
              .replace(' ', '-');
      String anchor = name;
      for (int repeat = 1; !anchors.add(anchor); repeat++) {
        anchor = name + "-" + repeat;
      }
    }
    return anchors;
  }
}
