package dev.benchstream.cli.judge;

import dev.benchstream.analyze.compare.Compare;
import dev.benchstream.cli.FileOptions;
import dev.benchstream.cli.LocalRuns;
import dev.benchstream.cli.Subcommand;
import dev.benchstream.cli.Terminal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code benchstream compare}. */
@Command(description = "Judge result files against other result files. Needs no server.")
public final class CompareCommand implements Subcommand {
  @Parameters(index = "0", paramLabel = "BASELINE", description = "A run, repeats or a sweep.")
  private Path baseline;

  @Parameters(index = "1", paramLabel = "CANDIDATE", description = "The runs to judge.")
  private Path candidate;

  @Option(
      names = "--ignore",
      paramLabel = "FIELD",
      split = ",",
      description = "Match runs even if they differ in this, such as gpu or model.")
  private List<String> ignored = new ArrayList<>();

  @Mixin private PolicyOption policy;
  @Mixin private ReportOptions reports;
  @Mixin private FileOptions files;

  @Override
  public int run(Terminal terminal) {
    Compare compare = new Compare(policy.load(), Set.copyOf(ignored));
    LocalRuns before = LocalRuns.read(List.of(baseline), files.local(), terminal.clock());
    LocalRuns after = LocalRuns.read(List.of(candidate), files.local(), terminal.clock());
    return reports.deliver(
        terminal, compare.judge(before.runs(), after.runs()), List.of(before, after));
  }
}
