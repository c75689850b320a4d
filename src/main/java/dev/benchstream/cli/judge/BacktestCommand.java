package dev.benchstream.cli.judge;

import dev.benchstream.analyze.backtest.Backtest;
import dev.benchstream.analyze.policy.CustomFigures;
import dev.benchstream.analyze.policy.Policy;
import dev.benchstream.cli.command.FileOptions;
import dev.benchstream.cli.command.LocalRuns;
import dev.benchstream.cli.command.Subcommand;
import dev.benchstream.cli.command.Terminal;
import dev.benchstream.ingest.history.HistoryCsv;
import dev.benchstream.schemas.event.Rejection;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.text.Faults;
import dev.benchstream.schemas.text.Json;
import dev.benchstream.schemas.text.UserError;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code benchstream backtest}. */
@Command(
    description =
        "Show what would have alerted, for result trees or a history CSV. Needs no server.")
public final class BacktestCommand implements Subcommand {
  @Parameters(
      arity = "1..*",
      paramLabel = "PATH",
      description =
          "Result files, folders or archives; or CSV files with the columns series, time and metrics.")
  private List<Path> paths;

  @Option(
      names = "--column",
      paramLabel = "HEADING=NAME",
      description = "Read a history's column under another name, as in epoch_ms=time.")
  private Map<String, String> columns = new LinkedHashMap<>();

  @Option(names = "--json", description = "Print one JSON document.")
  private boolean json;

  @Mixin private PolicyOption policyOption;
  @Mixin private FileOptions files;

  @Override
  public int run(Terminal terminal) {
    Policy policy = policyOption.load();
    HistoryCsv history = new HistoryCsv(columns);
    List<Path> results = new ArrayList<>();
    for (Path path : new LinkedHashSet<>(paths)) {
      if (!readAsHistory(path, history)) {
        results.add(path);
      }
    }
    LocalRuns local = LocalRuns.read(results, files.local(), terminal.clock());
    Map<String, List<Run>> named = new LinkedHashMap<>();
    history.series().forEach(name -> named.put(name, history.runs(name)));
    Backtest backtest = Backtest.of(local.runs(), named, policy);
    List<Rejection> rejected =
        Stream.concat(history.rejected().stream(), local.rejected().stream()).toList();
    if (json) {
      terminal.printJson(Json.tree(backtest).putPOJO("rejected", rejected));
    } else if (!backtest.series().isEmpty()) {
      terminal.print(BacktestText.of(backtest, history.labelColumns()));
    }
    Stream.concat(Stream.of(local.runs()), named.values().stream())
        .flatMap(runs -> CustomFigures.warnings(policy.admit(runs)).stream())
        .limit(1)
        .forEach(terminal::warn);
    rejected.forEach(rejection -> terminal.warn("rejected " + rejection));
    if (backtest.series().isEmpty()) {
      terminal.warn(
          "no runs found; give result folders, or a CSV with the columns series, time and metrics such as"
              + " output_token_throughput (--column HEADING=NAME renames one)");
    }
    return backtest.series().isEmpty() || !rejected.isEmpty() ? TROUBLE : 0;
  }

  private static boolean readAsHistory(Path path, HistoryCsv history) {
    boolean result =
        String.valueOf(path.getFileName())
            .matches("(?i).*(\\.(jsonl?|t?gz|tar|zip)|_(aiperf|genai_perf)\\.csv)");
    if (result || Files.isDirectory(path)) {
      return false;
    }
    try (InputStream in = Files.newInputStream(path)) {
      return history.read(path.toString(), in);
    } catch (IOException e) {
      throw new UserError(path + ": " + Faults.describe(e), e);
    }
  }
}
