package dev.benchstream.cli.state;

import dev.benchstream.cli.ServerOptions;
import dev.benchstream.cli.Subcommand;
import dev.benchstream.cli.Terminal;
import dev.benchstream.client.ApiClient;
import dev.benchstream.client.EventReader;
import dev.benchstream.schemas.UserError;
import dev.benchstream.schemas.text.Faults;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Follows a server's event stream. */
@Command(description = "Show runs as they arrive, with their verdicts and incidents.")
public final class TailCommand implements Subcommand {
  private static final Duration RECONNECT_AFTER = Duration.ofSeconds(1);

  @Mixin private ServerOptions server;

  @Option(names = "--cluster", paramLabel = "NAME")
  private List<String> clusters = new ArrayList<>();

  @Option(names = "--model", paramLabel = "NAME")
  private List<String> models = new ArrayList<>();

  @Option(names = "--run", paramLabel = "ID")
  private List<String> runs = new ArrayList<>();

  @Option(
      names = "--verdicts",
      paramLabel = "N",
      description = "Stop after this many verdicts. Default: go on until interrupted.")
  private long verdictsLeft = Long.MAX_VALUE;

  @Override
  public int run(Terminal terminal) throws InterruptedException {
    ApiClient api = server.client(terminal);
    String path =
        ApiClient.path("/api/v1/events", "cluster", clusters, "model", models, "run", runs);
    LiveBoard board = new LiveBoard(terminal);
    String lastId = "";
    boolean connected = false;
    while (verdictsLeft > 0) {
      try (EventReader events =
          new EventReader(api.stream(path, Map.of("Last-Event-ID", lastId)))) {
        for (EventReader.Event event = events.next();
            event != null;
            event = verdictsLeft > 0 ? events.next() : null) {
          connected = true;
          lastId = Objects.requireNonNullElse(event.id(), lastId);
          verdictsLeft -= event.name().equals("verdict") ? 1 : 0;
          board.show(event);
        }
      } catch (UserError | IOException e) {
        if (lastId.isEmpty()
            || (e instanceof ApiClient.Refused refused && refused.status() < 500)) {
          throw new UserError(Faults.describe(e), e);
        }
      }
      if (verdictsLeft > 0) {
        if (connected) {
          board.note("the connection is lost; trying again");
        }
        connected = false;
        Thread.sleep(RECONNECT_AFTER.toMillis());
      }
    }
    return 0;
  }
}
