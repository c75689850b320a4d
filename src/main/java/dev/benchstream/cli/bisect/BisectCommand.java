package dev.benchstream.cli.bisect;

import static java.util.Objects.requireNonNull;

import dev.benchstream.analyze.bisect.Bisection;
import dev.benchstream.analyze.bisect.Focus;
import dev.benchstream.analyze.bisect.NextStep;
import dev.benchstream.analyze.bisect.Trial;
import dev.benchstream.analyze.policy.Policy;
import dev.benchstream.analyze.problem.BisectPlan;
import dev.benchstream.cli.command.FileOptions;
import dev.benchstream.cli.command.LocalRuns;
import dev.benchstream.cli.command.ServerOptions;
import dev.benchstream.cli.command.Subcommand;
import dev.benchstream.cli.command.Terminal;
import dev.benchstream.config.Config;
import dev.benchstream.git.Git;
import dev.benchstream.ingest.find.FindOptions;
import dev.benchstream.live.BenchmarkProcess;
import dev.benchstream.schemas.metric.Figure;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.run.Ids;
import dev.benchstream.schemas.run.Validity;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.text.UserError;
import dev.benchstream.schemas.verdict.Comparison;
import dev.benchstream.worker.Script;
import dev.benchstream.worker.SearchFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * {@code benchstream bisect}. Progress goes to standard error, and the answer to standard output.
 */
@Command(
    description =
        "Find the commit that made a benchmark slower. Start it again to go on after Ctrl-C.")
public final class BisectCommand implements Subcommand {

  private static final int INTERRUPTED = 130;

  @Mixin private ScriptOptions options;

  @Option(
      names = "--problem",
      paramLabel = "ID",
      description =
          "Take the range, the figure and the series from this problem, and record the answer on it.")
  private @Nullable String problem;

  @Option(names = "--good", paramLabel = "REV", description = "Before the loss.")
  private @Nullable String good;

  @Option(names = "--bad", paramLabel = "REV", description = "After the loss.")
  private @Nullable String bad;

  @Option(
      names = "--metric",
      paramLabel = "FIGURE",
      description = "Such as time_to_first_token.p99. Default: whichever shows the loss best.")
  private @Nullable Figure figure;

  @Option(
      names = "--max-runs",
      paramLabel = "N",
      description = "Stop after this many runs, counting those of earlier starts. Default: 40")
  private int maxRuns = 40;

  @Option(names = "--restart", description = "Do not use the runs of an earlier start.")
  private boolean restart;

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "The settings file, of which the policy is used.")
  private @Nullable Path config;

  @Option(names = "--json", description = "Print one JSON document.")
  private boolean json;

  @Option(
      names = "--author",
      paramLabel = "NAME",
      description = "Who is recorded with the answer. Default: your user name")
  private String author = System.getProperty("user.name");

  @Mixin private ServerOptions server;
  @Mixin private FileOptions files;

  @Override
  public int run(Terminal terminal) throws IOException, InterruptedException {
    if (maxRuns < 2) {
      throw new UserError("--max-runs must be at least 2, one for each end");
    }
    Policy policy = Config.load(config).policy();
    Figure wanted = figure == null ? null : policy.figures().resolve(figure);
    if (wanted != null
        && (wanted.worse() == Metric.Worse.NEITHER
            || wanted.metric() == Metric.REQUEST_ERROR_RATE)) {
      throw new UserError("--metric must be a figure of speed, which " + figure + " is not");
    }
    if (problem == null && (good == null || bad == null)) {
      throw new UserError("give --good and --bad, or --problem");
    }
    FindOptions given = files.local();
    Script script = options.script();
    Git git = script.git();
    BisectedProblem about =
        problem == null
            ? null
            : new BisectedProblem(server.client(terminal), problem, author, terminal);
    Path folder = folder(terminal, script);
    try (SearchFolder journal = new SearchFolder(folder)) {
      if (restart) {
        journal.restart();
      }
      BisectPlan plan = about == null ? null : journal.plan(about::plan);
      List<Git.Commit> commits =
          git.firstParents(
              git.commit(good != null ? good : requireNonNull(plan).good()),
              git.commit(bad != null ? bad : requireNonNull(plan).bad()));
      Focus focus = focus(plan);
      // Before the first run: a problem may be about a figure that this policy does not declare.
      Optional.ofNullable(focus.figure()).ifPresent(policy.figures()::resolve);
      Bisection bisection = new Bisection(commits.size() - 1, maxRuns, policy, focus);
      BisectReport report = new BisectReport(terminal, commits, folder);
      BiConsumer<SearchFolder.Finished, Trial> show =
          (finished, trial) -> {
            if (about != null) {
              about.show(
                  finished.entry(), Script.measurement(finished.entry().number(), commits, trial));
            }
          };
      earlier(journal, commits, given, terminal)
          .forEach(show.andThen((finished, trial) -> bisection.add(trial)));
      if (plan != null) {
        report.planned(plan);
      }
      report.begin(bisection.trials().size());
      NextStep step = bisection.next();
      for (; step instanceof NextStep.Measure measure; step = bisection.next()) {
        int runs = bisection.trials().size();
        report.measuring(runs + 1, measure);
        Git.Commit commit = commits.get(measure.position());
        SearchFolder.Finished finished =
            script
                .run(
                    journal,
                    commit,
                    plan == null ? null : plan.series(),
                    process -> attended(process, terminal))
                .orElse(null);
        if (finished == null) {
          terminal.warn("stopped; the same command goes on from " + Text.count(runs, "run"));
          return INTERRUPTED;
        }
        Trial trial = trial(measure.position(), finished, given, terminal);
        show.accept(finished, trial);
        bisection.add(trial).ifPresent(flaw -> report.flaw(flaw, finished));
        if (bisection.missesFocus()) {
          report.otherWork();
        }
      }
      NextStep.Done done = (NextStep.Done) step;
      int exit = report.conclude(done, bisection.trials(), json);
      return about == null || about.record(done, commits, bisection.trials().size())
          ? exit
          : TROUBLE;
    }
  }

  private Focus focus(@Nullable BisectPlan plan) {
    if (plan == null) {
      return new Focus(figure, null, null);
    }
    Comparison loss = plan.loss();
    return figure == null || figure.equals(loss.metric())
        ? new Focus(loss.metric(), plan.series(), loss.noisePercent())
        : new Focus(figure, plan.series(), null);
  }

  /**
   * One for each repository, range or problem, and command, so that no search takes another's runs.
   */
  private Path folder(Terminal terminal, Script script) throws IOException {
    Git git = script.git();
    Stream<String> range =
        Stream.of(
            options.repository.toRealPath().toString(),
            good == null ? problem : git.commit(good).id(),
            bad == null ? problem : git.commit(bad).id());
    return options
        .state(terminal, "bisect")
        .resolve(Ids.of(Stream.concat(range, script.command().stream()).toArray(String[]::new)));
  }

  /** Failures are left out, since their cause may have been mended; so is a skipped end. */
  private static Map<SearchFolder.Finished, Trial> earlier(
      SearchFolder journal, List<Git.Commit> commits, FindOptions options, Terminal terminal)
      throws IOException {
    List<String> ids = commits.stream().map(Git.Commit::id).toList();
    Map<SearchFolder.Finished, Trial> trials = new LinkedHashMap<>();
    for (SearchFolder.Finished finished : journal.finished()) {
      int position = ids.indexOf(finished.entry().commit());
      Trial trial = trial(position, finished, options, terminal);
      if (trial.skipped()
          ? position > 0 && position < ids.size() - 1
          : position >= 0
              && trial.runs().stream().anyMatch(run -> run.validity() == Validity.VALID)) {
        trials.put(finished, trial);
      }
    }
    return trials;
  }

  private static Trial trial(
      int position, SearchFolder.Finished finished, FindOptions options, Terminal terminal) {
    LocalRuns results =
        LocalRuns.read(List.of(finished.entry().results()), options, terminal.clock());
    results.rejected().forEach(rejection -> terminal.warn("rejected " + rejection));
    return new Trial(position, finished.exit() == Script.SKIP, results.runs());
  }

  /** With this process's input and signals. */
  private static OptionalInt attended(ProcessBuilder process, Terminal terminal)
      throws IOException, InterruptedException {
    process.redirectInput(ProcessBuilder.Redirect.INHERIT);
    try (BenchmarkProcess benchmark = new BenchmarkProcess(process, () -> {}, terminal.clock())) {
      int exit = benchmark.run();
      return benchmark.wasStopped() ? OptionalInt.empty() : OptionalInt.of(exit);
    }
  }
}
