package dev.benchstream.cli.check;

import dev.benchstream.analyze.policy.Policy;
import dev.benchstream.cli.command.FileOptions;
import dev.benchstream.cli.command.LocalRuns;
import dev.benchstream.cli.command.Subcommand;
import dev.benchstream.cli.command.Terminal;
import dev.benchstream.config.Config;
import dev.benchstream.schemas.run.Validity;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.verdict.Ruling;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code benchstream check}. */
@Command(description = "Read result files and say whether each run is sound. Needs no server.")
public final class CheckCommand implements Subcommand {
  @Parameters(
      arity = "1..*",
      paramLabel = "PATH",
      description = "Result files, folders or archives.")
  private List<Path> paths;

  @Mixin private FileOptions files;

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "The settings file, whose policy declares figures of your own.")
  private @Nullable Path config;

  @Option(
      names = "--explain",
      description = "Show where each field of a run came from, and the files that were skipped.")
  private boolean explain;

  @Option(names = "--json", description = "Print one JSON document.")
  private boolean json;

  @Override
  public int run(Terminal terminal) {
    Policy policy = Config.load(config).policy();
    LocalRuns local = LocalRuns.read(paths, files.local(), terminal.clock()).admittedBy(policy);
    if (json) {
      terminal.printJson(
          Map.of(
              "runs",
              local.entries().stream().map(LocalRuns.Entry::toJson).toList(),
              "rejected",
              local.rejected()));
    } else if (!local.entries().isEmpty()) {
      terminal.print(RunsReport.of(local.entries(), explain));
      if (explain) {
        local
            .skipped()
            .forEach(
                file ->
                    terminal
                        .out()
                        .println(Text.printable("skipped " + file.file() + ": " + file.reason())));
      }
    }
    if (local.reportTrouble(terminal)) {
      return TROUBLE;
    }
    return local.runs().stream().allMatch(run -> run.validity() == Validity.VALID)
        ? 0
        : Ruling.INVALID.exitCode();
  }
}
