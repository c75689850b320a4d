package dev.benchstream.cli.publish;

import dev.benchstream.cli.command.Subcommand;
import dev.benchstream.cli.command.Terminal;
import dev.benchstream.ingest.find.FindOptions;
import dev.benchstream.ingest.identity.Settings;
import dev.benchstream.ingest.read.aiperf.BenchmarkArguments;
import dev.benchstream.live.Artifacts;
import dev.benchstream.live.BenchmarkProcess;
import dev.benchstream.live.Follower;
import dev.benchstream.live.Following;
import dev.benchstream.live.JobLabels;
import dev.benchstream.live.JobRecorder;
import dev.benchstream.publish.Publication;
import dev.benchstream.schemas.text.Faults;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.text.UserError;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Stack;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/**
 * {@code benchstream run}. It writes only to standard error, since standard output is the
 * benchmark's.
 */
@Command(
    description =
        "Run a benchmark and publish it live. Exits with the benchmark's code, whatever becomes of the publishing.")
public final class RunCommand implements Subcommand {

  @Parameters(
      arity = "1..*",
      paramLabel = "COMMAND",
      parameterConsumer = TheRest.class,
      description = "After --, as in: -- aiperf profile --model ...")
  private List<String> command;

  @Mixin private PublishOptions options;

  @Option(
      names = "--dir",
      paramLabel = "DIR",
      description =
          "Where the results will be. Default: the command's --artifact-dir, else ./artifacts")
  private @Nullable Path folder;

  @Option(
      names = "--wait",
      paramLabel = "DURATION",
      description = "How long publishing may take once the benchmark has ended. Default: 30s")
  private Duration wait = Duration.ofSeconds(30);

  @Spec private CommandSpec spec;

  /** Even without --, the benchmark's --model must not be taken for this command's. */
  public static final class TheRest implements CommandLine.IParameterConsumer {
    @Override
    @SuppressWarnings("JdkObsolete") // picocli's choice.
    public void consumeParameters(
        Stack<String> args, CommandLine.Model.ArgSpec parameter, CommandSpec spec) {
      List<String> words = new ArrayList<>(args);
      Collections.reverse(words);
      args.clear();
      parameter.setValue(words);
    }
  }

  @Override
  public int run(Terminal terminal) throws InterruptedException {
    Instant began = terminal.clock().instant();
    if (command.stream().anyMatch(word -> word.indexOf('\uFFFD') >= 0)) {
      throw new UserError(
          "the command has characters that this locale would garble; set LC_ALL=C.UTF-8");
    }
    BenchmarkArguments arguments = new BenchmarkArguments(command);
    Artifacts artifacts = Artifacts.fromNowOn(folder != null ? folder : arguments.folder());
    FindOptions found = findOptions(terminal).ofJob(began);
    JobRecorder recorder =
        new JobRecorder(artifacts, found, arguments, terminal.clock(), terminal::warn);
    Follower follower =
        new Follower(
            artifacts,
            found,
            arguments.settings(),
            options.destination(terminal),
            terminal.clock());
    follower.whenThereAreFiles(recorder::begin);
    Following following = Following.start(follower, null, terminal::warn);
    try (BenchmarkProcess benchmark =
        new BenchmarkProcess(command, following::giveUp, terminal.clock())) {
      int exit = execute(benchmark, terminal);

      follower.benchmarkEnded(recorder.end(exit, benchmark.wasStopped(), follower.sawRun()));
      following.end(true);
      report(terminal, began, following, artifacts);
      return exit;
    }
  }

  private int execute(BenchmarkProcess benchmark, Terminal terminal) throws InterruptedException {
    try {
      return benchmark.run();
    } catch (IOException e) {
      terminal.warn("cannot start " + Text.quote(command.get(0)) + ": " + Faults.describe(e));
      return BenchmarkProcess.CANNOT_START;
    }
  }

  private FindOptions findOptions(Terminal terminal) {
    FindOptions flags = options.findOptions(terminal);
    if (flags.namedCluster() == null) {
      throw new UserError("run needs --cluster NAME, which says where the benchmark runs");
    }
    Settings given =
        new Settings()
            .offerAll(flags.given())
            .offerLabels(JobLabels.of(terminal.environment()), JobLabels.SOURCE);
    return flags.with(given);
  }

  private void report(Terminal terminal, Instant began, Following following, Artifacts artifacts)
      throws InterruptedException {
    try {
      Publication publication = following.await(wait);
      publication.rejected().forEach(rejection -> terminal.warn("rejected " + rejection));
      if (publication.runs().isEmpty()) {
        terminal.warn(
            "the command left no new run in "
                + artifacts.root()
                + "; if it writes elsewhere, give --dir");
      } else {
        PublicationReport.print(terminal.err(), publication, false);
        options.warn(terminal, publication, began);
      }
    } catch (UserError e) {
      terminal.warn("not everything was published: " + Faults.describe(e));
      terminal.warn("publish it later with: " + laterCommand(artifacts));
    }
  }

  /** The job's record has all else. */
  private String laterCommand(Artifacts artifacts) {
    List<String> words =
        new ArrayList<>(
            List.of("benchstream", "publish", artifacts.root().toAbsolutePath().toString()));
    for (OptionSpec option : spec.commandLine().getParseResult().matchedOptionsSet()) {
      if (options.isOfDestination(option)) {
        option
            .originalStringValues()
            .forEach(value -> words.add(option.longestName() + "=" + value));
      }
    }
    return words.stream().map(RunCommand::quoted).collect(Collectors.joining(" "));
  }

  private static String quoted(String word) {
    return word.matches("[\\w@%+=:,./-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
  }
}
