package dev.benchstream.cli.publish;

import dev.benchstream.cli.command.Terminal;
import dev.benchstream.ingest.find.FindOptions;
import dev.benchstream.ingest.identity.Settings;
import dev.benchstream.live.Artifacts;
import dev.benchstream.live.Follower;
import dev.benchstream.live.Following;
import dev.benchstream.live.Signals;
import dev.benchstream.publish.Destination;
import dev.benchstream.publish.Publication;
import dev.benchstream.schemas.text.UserError;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import picocli.CommandLine.Option;

/** {@code publish --follow}, and the flags that say when it ends. */
final class FollowOptions {
  @Option(
      names = "--follow",
      description = "Publish the runs in one folder while a benchmark writes them.")
  private boolean follow;

  @Option(
      names = "--linger",
      paramLabel = "DURATION",
      description = "With --follow: end this long after every run has finished. Default: 30s")
  private Duration linger = Duration.ofSeconds(30);

  @Option(
      names = "--idle-timeout",
      paramLabel = "DURATION",
      description =
          "With --follow: end, even with unfinished runs, when no result has changed for this long. Default: 1h")
  private Duration idle = Duration.ofHours(1);

  @Option(
      names = "--wait",
      paramLabel = "DURATION",
      description = "With --follow: how long sending the rest may take at the end. Default: 5m")
  private Duration wait = Duration.ofMinutes(5);

  boolean isOn() {
    return follow;
  }

  Publication follow(
      List<Path> paths, FindOptions options, Supplier<Destination> connect, Terminal terminal)
      throws InterruptedException {
    if (paths.size() != 1 || Files.isRegularFile(paths.get(0))) {
      throw new UserError("--follow takes one folder");
    }
    if (options.namedCluster() == null) {
      throw new UserError("--follow needs --cluster NAME, which says where the benchmark runs");
    }
    Follower follower =
        new Follower(
            Artifacts.all(paths.get(0)), options, new Settings(), connect, terminal.clock());
    Following following =
        Following.start(follower, new Following.Patience(linger, idle), terminal::warn);
    AtomicBoolean signalled = new AtomicBoolean();
    Signals signals =
        new Signals(
            signal -> {
              if (signalled.getAndSet(true)) {
                following.giveUp();
              }
              following.end(false);
            });
    try (signals) {
      terminal.warn("following " + paths.get(0) + "; Ctrl-C ends it");
      return following.await(wait);
    }
  }
}
