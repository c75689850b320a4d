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
import dev.benchstream.cli.command.PriceOption;
import dev.benchstream.cli.command.Subcommand;
import dev.benchstream.cli.command.Terminal;
import dev.benchstream.config.Config;
import dev.benchstream.ingest.find.FoundRuns;
import dev.benchstream.ingest.find.RunFinder;
import dev.benchstream.schemas.event.Rejection;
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
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code benchstream capacity}. */
@Command(
    description =
        "Find the highest load of a sweep that meets your SLOs, and its Pareto frontier. From files, or from the runs of a server.",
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
      arity = "0..*",
      paramLabel = "PATH",
      description =
          "Result files, folders or archives. Without any, --model names a server's runs.")
  private List<Path> paths = new ArrayList<>();

  @Option(
      names = "--slo",
      paramLabel = "LIMIT",
      description =
          "Such as 'time_to_first_token.p95<500ms'; may be repeated. On a server, the default is its policy's.")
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
      description =
          "YAML whose policy gives identity labels, model aliases, the error budget and prices.")
  private @Nullable Path config;

  @Option(names = "--json", description = "Print one JSON document.")
  private boolean json;

  @Option(names = "--csv", description = "Print the table as CSV, with more figures.")
  private boolean csv;

  @Mixin private PriceOption price;
  @Mixin private StoredSweep stored;
  @Mixin private FileOptions files;
  @Spec private CommandSpec spec;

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
    if (paths.isEmpty()) {
      return ofServer(terminal, question);
    }
    if (stored.isAnyGiven()) {
      throw new UserError(
          "--server, --cluster and --build choose a server's runs, so they do not go with paths");
    }
    Policy policy = Config.load(config).policy().pricedAt(price.given());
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
    print(terminal, sweep, filesByRun, local.rejected());
    return local.reportTrouble(terminal) ? TROUBLE : ruling(sweep).exitCode();
  }

  private int ofServer(Terminal terminal, Question question) {
    String model = spec.findOption("--model").getValue();
    if (model == null) {
      throw new UserError("capacity needs result files, or --model for the runs of a server");
    }
    if (config != null
        || requireNonNull(spec.mixins().get("files")).options().stream()
            .map(option -> option.longestName())
            .anyMatch(
                name ->
                    !name.equals("--model")
                        && spec.commandLine().getParseResult().hasMatchedOption(name))) {
      throw new UserError(
          "a server's runs go by its own policy; --config and the flags for files do not go with them");
    }
    SweepCurves sweep = stored.fetch(terminal, model, question, price);
    print(terminal, sweep, Map.of(), List.of());
    return ruling(sweep).exitCode();
  }

  private void print(
      Terminal terminal,
      SweepCurves sweep,
      Map<String, List<String>> filesByRun,
      List<Rejection> rejected) {
    if (price.given() != null
        && sweep.curves().stream()
            .flatMap(curve -> curve.points().stream())
            .anyMatch(point -> point.costPerMillionTokens() == null)) {
      terminal.warn(
          "the cost of some points is unknown: it needs an output throughput, and the label gpus");
    }
    if (json) {
      terminal.printJson(
          Json.tree(sweep).putPOJO("files", filesByRun).putPOJO("rejected", rejected));
    } else if (csv) {
      terminal.out().print(SweepCsv.of(sweep));
      sweep.unplotted().stream()
          .filter(run -> run.validity() != Validity.VALID)
          .forEach(
              run ->
                  terminal.warn(
                      "left out as unsound: "
                          + SweepReport.place(run, filesByRun)
                          + ": "
                          + run.reason()));
    } else {
      terminal.print(SweepReport.of(sweep, filesByRun));
    }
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
