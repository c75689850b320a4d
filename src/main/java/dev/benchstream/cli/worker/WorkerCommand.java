package dev.benchstream.cli.worker;

import dev.benchstream.cli.bisect.ScriptOptions;
import dev.benchstream.cli.command.FileOptions;
import dev.benchstream.cli.command.ServerOptions;
import dev.benchstream.cli.command.Subcommand;
import dev.benchstream.cli.command.Terminal;
import dev.benchstream.ingest.find.FindOptions;
import dev.benchstream.ingest.identity.Settings;
import dev.benchstream.live.JobLabels;
import dev.benchstream.live.Signals;
import dev.benchstream.schemas.run.Selector;
import dev.benchstream.schemas.text.UserError;
import dev.benchstream.worker.TaskRunner;
import dev.benchstream.worker.WorkerLoop;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code benchstream worker}. */
@Command(
    description =
        "Take a cluster's reruns and searches from the server, and run your own script for each.")
public final class WorkerCommand implements Subcommand {
  private static final Duration POLL = Duration.ofSeconds(3);

  @Mixin private ScriptOptions script;

  @Option(
      names = "--cluster",
      required = true,
      paramLabel = "NAME",
      description = "Whose jobs it takes.")
  private String cluster;

  @Option(
      names = "--match",
      paramLabel = "SELECTOR",
      description = "Only series that match, as in gpu=H100,model=Qwen*.")
  private Selector match = Selector.ALL;

  @Option(names = "--once", description = "Leave when nothing is wanted.")
  private boolean once;

  @Option(
      names = "--idle",
      paramLabel = "DURATION",
      description = "With --once: how long it waits for a job before it leaves. Default: 20s")
  private @Nullable Duration idle;

  @Option(
      names = "--timeout",
      paramLabel = "DURATION",
      description = "A run that takes longer fails. Default: 2h")
  private Duration timeout = Duration.ofHours(2);

  @Mixin private ServerOptions server;
  @Mixin private FileOptions files;

  @Override
  public int run(Terminal terminal) throws InterruptedException {
    if (idle != null && !once) {
      throw new UserError("--idle is for --once");
    }
    FindOptions flags = files.findOptions(cluster, false);
    Settings given =
        new Settings()
            .offerAll(flags.given())
            .offerLabels(JobLabels.node(terminal.environment()), JobLabels.SOURCE);
    TaskRunner runner =
        new TaskRunner(
            script.script(),
            new FindOptions(cluster, given, flags.pathLabels(), false),
            server.client(terminal),
            script.state(terminal, "worker"),
            terminal.clock(),
            line -> {
              terminal.warn(line);
              terminal.err().flush();
            });
    Duration leavesAfter = once ? Objects.requireNonNullElse(idle, Duration.ofSeconds(20)) : null;
    WorkerLoop worker =
        new WorkerLoop(runner, hostName(), match, new WorkerLoop.Pace(POLL, leavesAfter, timeout));
    Signals signals = new Signals(signal -> worker.stop());
    try (signals) {
      worker.run();
    }
    return 0;
  }

  private static String hostName() {
    try {
      return InetAddress.getLocalHost().getHostName();
    } catch (UnknownHostException e) {
      return "unnamed";
    }
  }
}
