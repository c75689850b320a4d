package dev.benchstream.cli.judge;

import dev.benchstream.analyze.backtest.Backtest;
import dev.benchstream.analyze.policy.CustomFigures;
import dev.benchstream.analyze.policy.DeclaredFigures;
import dev.benchstream.analyze.policy.Policy;
import dev.benchstream.cli.command.FileOptions;
import dev.benchstream.cli.command.HistoryFlags;
import dev.benchstream.cli.command.LocalRuns;
import dev.benchstream.cli.command.Subcommand;
import dev.benchstream.cli.command.Terminal;
import dev.benchstream.ingest.find.FoundRuns;
import dev.benchstream.ingest.find.RunFinder;
import dev.benchstream.ingest.history.HistoryRuns;
import dev.benchstream.schemas.event.Rejection;
import dev.benchstream.schemas.metric.Quantity;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.text.Json;
import dev.benchstream.schemas.text.Text;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code benchstream backtest}. */
@Command(
    description = "Show what would have alerted, for result trees or a history. Needs no server.")
public final class BacktestCommand implements Subcommand {
  @Parameters(
      arity = "1..*",
      paramLabel = "PATH",
      description =
          "Result files, folders or archives; CSV files with the columns series, time and metrics; or github-action-benchmark's data.js.")
  private List<Path> paths;

  @Mixin private HistoryFlags reading;

  @Option(names = "--json", description = "Print one JSON document.")
  private boolean json;

  @Mixin private PolicyOption policyOption;
  @Mixin private FileOptions files;

  @Override
  public int run(Terminal terminal) {
    Policy configured = policyOption.load();
    HistoryRuns history = new HistoryRuns(reading.options());
    LocalRuns local;
    try (FoundRuns finds = RunFinder.find(paths, files.local())) {
      finds.others().forEach(other -> history.read(other.file().shown(), other.file().content()));
      local = LocalRuns.of(finds, terminal.clock());
    }
    Policy policy = declaring(history.ownFigures(), configured);
    Map<String, List<Run>> named = history.runs();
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
    history.notes().forEach(note -> terminal.warn(Text.printable(note)));
    rejected.forEach(rejection -> terminal.warn("rejected " + rejection));
    if (backtest.series().isEmpty()) {
      terminal.warn(
          "no runs found; give result folders, a dashboard's data.js, or a CSV with the columns series, time and metrics such as"
              + " output_token_throughput (--column HEADING=NAME renames one)");
    }
    return backtest.series().isEmpty() || !rejected.isEmpty() ? TROUBLE : 0;
  }

  /** What the policy itself declares stands. */
  private static Policy declaring(List<Quantity> figures, Policy policy) {
    Map<String, DeclaredFigures.Declaration> declared = new HashMap<>(policy.figures().byName());
    figures.stream()
        .takeWhile(figure -> declared.size() < Quantity.MOST_CUSTOM)
        .forEach(
            figure ->
                declared.putIfAbsent(
                    figure.key(), new DeclaredFigures.Declaration(figure.unit(), figure.worse())));
    return new Policy(
        policy.metrics(),
        policy.minEffectPercent(),
        policy.errorBudgetPercent(),
        policy.slos(),
        policy.identityLabels(),
        policy.modelAliases(),
        policy.overrides(),
        new DeclaredFigures(declared),
        policy.gpuHourCost());
  }
}
