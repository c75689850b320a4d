package dev.benchstream.cli.query;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that choose problems by whose they are. */
final class OwnerOptions {
  @Option(
      names = "--team",
      paramLabel = "NAME",
      description = "With a series of this team; '' for one of no team.")
  @Nullable String team;

  @Option(names = "--assignee", paramLabel = "NAME", description = "'' for those that nobody has.")
  @Nullable String assignee;

  @Option(
      names = "--ticket",
      paramLabel = "TEXT",
      description = "Its name, address or issue number; '' for those without one.")
  @Nullable String ticket;
}
