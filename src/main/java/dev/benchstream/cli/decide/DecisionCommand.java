package dev.benchstream.cli.decide;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.benchstream.cli.command.ServerOptions;
import dev.benchstream.cli.command.Subcommand;
import dev.benchstream.cli.command.Terminal;
import dev.benchstream.client.ApiClient;
import dev.benchstream.schemas.text.Json;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.text.UserError;
import java.net.ConnectException;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command that records one decision on a server. */
abstract class DecisionCommand implements Subcommand {
  @Mixin private ServerOptions server;

  @Option(
      names = "--reason",
      required = true,
      paramLabel = "TEXT",
      description = "Why; it is kept with the decision.")
  private String reason;

  @Option(names = "--author", paramLabel = "NAME", description = "Default: your login name.")
  private @Nullable String author;

  @Option(names = "--json", description = "Print the recorded decision.")
  private boolean json;

  @Option(
      names = "--idempotency-key",
      paramLabel = "TEXT",
      description = "The same command with the same key is recorded once, however often it is run.")
  private @Nullable String key;

  /** Adds the kind, and the fields that go with it. */
  abstract void describe(ObjectNode request);

  @Override
  public final int run(Terminal terminal) {
    ObjectNode request =
        Json.MAPPER
            .createObjectNode()
            .put("reason", reason)
            .put("author", author != null ? author : System.getProperty("user.name"));
    describe(request);
    // An older server refuses a field that it does not know, even an empty one.
    request.removeNulls();
    JsonNode recorded = send(request, terminal);
    if (json) {
      terminal.printJson(recorded);
    } else {
      String kind = request.path("kind").asText();
      int runs = recorded.at("/action/run_count").asInt();
      int others = Math.max(0, recorded.path("decisions").size() - 1);
      terminal
          .out()
          .println(
              Text.printable(
                  "Recorded "
                      + kind
                      + (runs == 0 ? "" : " of " + Text.count(runs, "run"))
                      + " as decision "
                      + recorded.path("id").asText()
                      + (others == 0 ? "." : ", and " + others + " more with it.")));
    }
    recorded.path("warnings").forEach(warning -> terminal.warn(warning.asText()));
    return 0;
  }

  private JsonNode send(ObjectNode request, Terminal terminal) {
    if (key != null && !key.matches("[!-~]{1,255}")) {
      throw new UserError("--idempotency-key must be 1 to 255 ASCII characters, without spaces");
    }
    String used = key != null ? key : UUID.randomUUID().toString();
    ApiClient api = server.client(terminal);
    try {
      return api.post("/api/v1/decisions", request, Map.of("Idempotency-Key", used));
    } catch (UserError e) {
      if ((e instanceof ApiClient.Refused refused && refused.status() < 500)
          || e.getCause() instanceof ConnectException) {
        throw e;
      }
      throw new UserError(
          e.getMessage()
              + ". It may have been recorded; to have it once, run this again with --idempotency-key "
              + used,
          e);
    }
  }
}
