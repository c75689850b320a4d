package dev.benchstream.cli.query;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The filters that every list has. */
final class ListOptions {
  @Option(names = "--cluster", paramLabel = "NAME", description = "Only this cluster.")
  @Nullable String cluster;

  @Option(names = "--model", paramLabel = "NAME", description = "Only this model.")
  @Nullable String model;

  @Option(
      names = "--limit",
      paramLabel = "N",
      description = "Up to 1000. Default: ${DEFAULT-VALUE}")
  int limit = 50;
}
