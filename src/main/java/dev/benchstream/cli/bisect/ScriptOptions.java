package dev.benchstream.cli.bisect;

import dev.benchstream.cli.command.Terminal;
import dev.benchstream.cli.publish.RunCommand;
import dev.benchstream.git.Git;
import dev.benchstream.worker.Script;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What {@code bisect} and {@code worker} run, and where. */
public final class ScriptOptions {
  @Parameters(
      arity = "1..*",
      paramLabel = "COMMAND",
      parameterConsumer = RunCommand.TheRest.class,
      description =
          "After --. Runs in a work tree of each commit, and writes its results to $BENCHSTREAM_RESULTS. Exit code 125 skips the commit.")
  private List<String> command;

  @Option(names = "--git", paramLabel = "DIR", description = "The repository. Default: .")
  Path repository = Path.of(".");

  @Option(
      names = "--state",
      paramLabel = "DIR",
      description = "Where results and logs are kept. Default: below ~/.local/state/benchstream")
  private @Nullable Path state;

  public Script script() {
    return new Script(new Git(repository), command);
  }

  /** {@code name} is the command's own folder in the usual place. */
  public Path state(Terminal terminal, String name) {
    Map<String, String> environment = terminal.environment();
    String home = environment.getOrDefault("HOME", System.getProperty("user.home"));
    String states = environment.getOrDefault("XDG_STATE_HOME", "");
    Path usual = states.isEmpty() ? Path.of(home, ".local", "state") : Path.of(states);
    return state != null ? state : usual.resolve("benchstream").resolve(name);
  }
}
