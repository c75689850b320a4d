package dev.benchstream.cli.judge;

import static java.util.Objects.requireNonNull;

import dev.benchstream.analyze.compare.Compare;
import dev.benchstream.analyze.compare.ComparisonReport;
import dev.benchstream.cli.command.FileOptions;
import dev.benchstream.cli.command.LocalRuns;
import dev.benchstream.cli.command.PriceOption;
import dev.benchstream.cli.command.Subcommand;
import dev.benchstream.cli.command.Terminal;
import dev.benchstream.schemas.text.UserError;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code benchstream compare}. */
@Command(
    description =
        "Judge result files against other files, or a server's runs against others of its runs.")
public final class CompareCommand implements Subcommand {
  @Parameters(
      index = "0",
      arity = "0..1",
      paramLabel = "BASELINE",
      description = "A run, repeats or a sweep.")
  private @Nullable Path baseline;

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "CANDIDATE",
      description = "The runs to judge.")
  private @Nullable Path candidate;

  @Option(
      names = "--ignore",
      paramLabel = "FIELD",
      split = ",",
      description = "Match runs even if they differ in this, such as gpu or model.")
  private List<String> ignored = new ArrayList<>();

  @Option(
      names = "--allow-missing",
      description = "Pass even if the candidate lacks some of the baseline's workloads.")
  private boolean allowMissing;

  @Mixin private StoredSides stored;
  @Mixin private PolicyOption policy;
  @Mixin private PriceOption price;
  @Mixin private ReportOptions reports;
  @Mixin private FileOptions files;

  @Spec private CommandSpec spec;

  @Override
  public int run(Terminal terminal) {
    ComparisonReport.IfMissing ifMissing =
        allowMissing ? ComparisonReport.IfMissing.NOTHING : ComparisonReport.IfMissing.NO_PASS;
    if (isAnyGiven("stored")) {
      if (baseline != null || isAnyGiven("files") || isAnyGiven("policy")) {
        throw new UserError(
            "stored runs are chosen by --baseline, --candidate and --scope, and judged by the server's policy; paths and the flags for files do not go with them");
      }
      return reports.deliver(
          terminal, stored.compare(terminal, ignored, allowMissing, price), ifMissing);
    }
    if (baseline == null || candidate == null) {
      throw new UserError(
          "compare needs two paths, BASELINE and CANDIDATE, or --baseline and --candidate for a server's runs");
    }
    Compare compare = new Compare(policy.load().pricedAt(price.given()), Set.copyOf(ignored));
    LocalRuns before = LocalRuns.read(List.of(baseline), files.local(), terminal.clock());
    LocalRuns after = LocalRuns.read(List.of(candidate), files.local(), terminal.clock());
    return reports.deliver(
        terminal,
        compare.judge(before.runs(), after.runs()).linked(policy.links(), after.runs()),
        ifMissing,
        List.of(before, after));
  }

  private boolean isAnyGiven(String mixin) {
    return requireNonNull(spec.mixins().get(mixin)).options().stream()
        .anyMatch(
            option -> spec.commandLine().getParseResult().hasMatchedOption(option.longestName()));
  }
}
