package dev.benchstream.cli.decide;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.benchstream.cli.ServerOptions;
import dev.benchstream.cli.Subcommand;
import dev.benchstream.cli.Terminal;
import dev.benchstream.schemas.text.Json;
import dev.benchstream.schemas.text.Text;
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
    JsonNode recorded = server.client(terminal).post("/api/v1/decisions", request);
    if (json) {
      terminal.printJson(recorded);
    } else {
      String kind =
          recorded.has("action")
              ? recorded.at("/action/kind").asText()
              : recorded.path("kind").asText();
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
}
