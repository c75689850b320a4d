package dev.benchstream.cli.check;

import static java.util.Objects.requireNonNull;

import dev.benchstream.analyze.capacity.Capacity;
import dev.benchstream.analyze.capacity.Curve;
import dev.benchstream.analyze.capacity.Divisor;
import dev.benchstream.analyze.capacity.GoodRequests;
import dev.benchstream.analyze.capacity.Point;
import dev.benchstream.analyze.capacity.Question;
import dev.benchstream.analyze.capacity.RequestLimits;
import dev.benchstream.analyze.capacity.SweepCsv;
import dev.benchstream.analyze.capacity.SweepCurves;
import dev.benchstream.analyze.policy.Policy;
import dev.benchstream.analyze.policy.Slo;
import dev.benchstream.cli.command.FileOptions;
import dev.benchstream.cli.command.LocalRuns;
import dev.benchstream.cli.command.Subcommand;
import dev.benchstream.cli.command.Terminal;
import dev.benchstream.config.Config;
import dev.benchstream.ingest.find.FoundRuns;
import dev.benchstream.ingest.find.RunFinder;
import dev.benchstream.schemas.run.Validity;
import dev.benchstream.schemas.text.Json;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.text.UserError;
import dev.benchstream.schemas.verdict.Ruling;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code benchstream capacity}. */
@Command(
    description =
        "Find the highest load of a sweep that meets your SLOs, and its Pareto frontier. Needs no server.",
    sortOptions = false,
    exitCodeListHeading = "Exit codes:%n",
    exitCodeList = {
      "0:Every curve has a load that meets the SLOs",
      "1:Some curve has none",
      "2:Bad usage, a rejected file, or no runs",
      "3:An unsound run was left out",
      "4:Cannot tell: a figure is missing, or without --slo nothing can be plotted"
    })
public final class CapacityCommand implements Subcommand {
  @Parameters(
      arity = "1..*",
      paramLabel = "PATH",
      description = "Result files, folders or archives.")
  private List<Path> paths;

  @Option(
      names = "--slo",
      paramLabel = "LIMIT",
      description = "Such as 'time_to_first_token.p95<500ms'; may be repeated.")
  private List<String> slos = new ArrayList<>();

  @Option(
      names = "--by",
      paramLabel = "LABEL",
      description = "A curve for each value of this label, such as commit.")
  private @Nullable String by;

  @Option(
      names = "--per-decode-gpu",
      description = "Divide by the label decode_gpus, not by all GPUs.")
  private boolean perDecodeGpu;

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "YAML whose policy gives identity labels, model aliases and the error budget.")
  private @Nullable Path config;

  @Option(names = "--json", description = "Print one JSON document.")
  private boolean json;

  @Option(names = "--csv", description = "Print the table as CSV, with more figures.")
  private boolean csv;

  @Mixin private FileOptions files;

  @Override
  public int run(Terminal terminal) {
    if (json && csv) {
      throw new UserError("--json and --csv do not go together");
    }
    Question question =
        new Question(
            slos.stream().map(Slo::parse).toList(),
            perDecodeGpu ? Divisor.DECODE_GPU : Divisor.GPU,
            by);
    Policy policy = Config.load(config).policy();
    GoodRequests good = new GoodRequests(new RequestLimits(question.slos()));
    LocalRuns local;
    try (FoundRuns finds = RunFinder.find(paths, files.local())) {
      local = LocalRuns.of(finds, terminal.clock(), good::accept);
    }
    if (by != null
        && !local.entries().isEmpty()
        && local.runs().stream().noneMatch(run -> run.labels().containsKey(by))) {
      throw new UserError("--by: no run has the label " + Text.quote(by) + "; see --path-labels");
    }
    SweepCurves sweep = SweepCurves.of(local.runs(), question, policy, good::shareOf);
    Map<String, List<String>> filesByRun =
        local.entries().stream()
            .collect(Collectors.toMap(entry -> entry.run().id(), LocalRuns.Entry::files));
    if (json) {
      terminal.printJson(
          Json.tree(sweep).putPOJO("files", filesByRun).putPOJO("rejected", local.rejected()));
    } else if (csv) {
      terminal.out().print(SweepCsv.of(sweep));
      sweep.unplotted().stream()
          .filter(run -> run.validity() != Validity.VALID)
          .forEach(
              run ->
                  terminal.warn(
                      "left out as unsound: "
                          + RunsReport.place(requireNonNull(filesByRun.get(run.run())))
                          + ": "
                          + run.reason()));
    } else {
      terminal.print(SweepReport.of(sweep, filesByRun));
    }
    return local.reportTrouble(terminal) ? TROUBLE : ruling(sweep).exitCode();
  }

  private static Ruling ruling(SweepCurves sweep) {
    List<Ruling> rulings = new ArrayList<>();
    if (sweep.unplotted().stream().anyMatch(run -> run.validity() != Validity.VALID)) {
      rulings.add(Ruling.INVALID);
    }
    for (Curve curve : sweep.curves()) {
      Capacity capacity = curve.capacity();
      if (capacity != null) {
        rulings.add(
            switch (capacity.outcome()) {
              case FOUND -> Ruling.PASS;
              case NONE -> Ruling.REGRESSION;
              case UNKNOWN -> Ruling.NO_BASELINE;
            });
      } else if (curve.points().stream().anyMatch(Point::frontier)) {
        rulings.add(Ruling.PASS);
      }
    }
    return Ruling.worst(rulings);
  }
}
