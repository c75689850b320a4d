package dev.benchstream.cli.command;

import dev.benchstream.ingest.history.HistoryOptions;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say how a history is to be read. */
public final class HistoryFlags {
  @Option(
      names = "--column",
      paramLabel = "HEADING=NAME",
      description = "Read a history's column under another name, as in epoch_ms=time.")
  private Map<String, String> columns = new LinkedHashMap<>();

  @Option(
      names = "--series-names",
      paramLabel = "PATTERN",
      description =
          "Takes fields and labels from the names of a history's series, as in '{model} c={concurrency}'.")
  private @Nullable String seriesNames;

  /** Throws {@link UserError} for a flag with a bad value. */
  public HistoryOptions options() {
    return HistoryOptions.of(columns, seriesNames);
  }
}
