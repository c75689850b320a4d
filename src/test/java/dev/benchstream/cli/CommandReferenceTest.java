package dev.benchstream.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine.Command;

/** Holds docs/reference/commands.md equal to what {@code --help} prints. */
class CommandReferenceTest {
  private static final Path PAGE = Path.of("..", "docs", "reference", "commands.md");
  private static final String INTRODUCTION =
      """
      # Commands

      <!-- Made by CommandReferenceTest. To change this page, change the help text and run that test. -->

      This page has what `benchstream COMMAND --help` prints for every command.
      [The four questions](../start/concepts.md#did-it-get-worse) explains the verdicts and their exit codes.

      | Job | Commands |
      |---|---|
      """;

  @Test
  void thePageIsTheHelpText() throws IOException {
    String page = page();

    if (!Files.exists(PAGE) || !Files.readString(PAGE).equals(page)) {
      Path right = Files.createDirectories(Path.of("target")).resolve("commands.md");
      Files.writeString(right, page);
      fail(
          "The help text has changed. Run: cp %s %s",
          right.toAbsolutePath(), PAGE.toAbsolutePath().normalize());
    }
  }

  private static String page() {
    StringBuilder page = new StringBuilder(INTRODUCTION);
    for (Commands.Group group : Commands.GROUPS) {
      String links =
          group.commands().stream()
              .map(entry -> "[`%s`](#%s)".formatted(entry.name(), entry.name()))
              .collect(Collectors.joining(", "));
      page.append("| %s | %s |\n".formatted(group.title(), links));
    }
    for (Commands.Group group : Commands.GROUPS) {
      page.append("\n## ").append(group.title()).append('\n');
      group.commands().forEach(entry -> describe(List.of(entry.name()), entry.type(), page));
    }
    return page.toString();
  }

  private static void describe(List<String> words, Class<?> type, StringBuilder page) {
    Cli help = Cli.run(with(words, "--help").toArray());
    assertThat(help.exit()).as(help.err()).isZero();
    String text =
        help.out()
            .replaceAll("\u001B\\[[0-9;]*m", "") // Colours, when the tests run in a terminal.
            .lines()
            .map(String::stripTrailing)
            .collect(Collectors.joining("\n"));
    page.append("\n### %s\n\n```\n%s\n```\n".formatted(String.join(" ", words), text.strip()));
    for (Class<?> child : type.getAnnotation(Command.class).subcommands()) {
      describe(with(words, child.getAnnotation(Command.class).name()), child, page);
    }
  }

  private static List<String> with(List<String> words, String last) {
    return Stream.concat(words.stream(), Stream.of(last)).toList();
  }
}
