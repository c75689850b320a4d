package dev.benchstream.cli.query;

import dev.benchstream.cli.command.ServerOptions;
import dev.benchstream.cli.command.Subcommand;
import dev.benchstream.cli.command.Terminal;
import dev.benchstream.client.ApiClient;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Follows a server's event stream. */
@Command(description = "Show runs as they arrive, with their verdicts and incidents.")
public final class TailCommand implements Subcommand {

  @Mixin private ServerOptions server;

  @Option(names = "--cluster", paramLabel = "NAME", description = "Only this cluster.")
  private List<String> clusters = new ArrayList<>();

  @Option(names = "--model", paramLabel = "NAME", description = "Only this model.")
  private List<String> models = new ArrayList<>();

  @Option(names = "--run", paramLabel = "ID")
  private List<String> runs = new ArrayList<>();

  @Option(
      names = "--verdicts",
      paramLabel = "N",
      description = "Stop after this many verdicts. Default: go on until interrupted.")
  private long verdictsLeft = Long.MAX_VALUE;

  @Override
  public int run(Terminal terminal) {
    ApiClient api = server.client(terminal);
    String path =
        ApiClient.path("/api/v1/events", "cluster", clusters, "model", models, "run", runs);
    LiveBoard board = new LiveBoard(terminal);
    if (verdictsLeft > 0) {
      api.events(path, () -> board.note("the connection is lost; trying again"))
          .doOnNext(board::show)
          .filter(event -> event.name().equals("verdict"))
          .skip(verdictsLeft - 1)
          .blockFirst();
    }

    return 0;
  }
}
