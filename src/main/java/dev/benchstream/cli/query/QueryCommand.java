package dev.benchstream.cli.query;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.cli.command.ServerOptions;
import dev.benchstream.cli.command.Subcommand;
import dev.benchstream.cli.command.Terminal;
import dev.benchstream.client.ApiClient;
import dev.benchstream.report.Document;
import dev.benchstream.schemas.text.Json;
import java.time.Clock;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command that shows one answer of the API, as text or as it came. */
abstract class QueryCommand implements Subcommand {
  @Mixin private ServerOptions server;

  @Option(names = "--json", description = "Print the API's answer.")
  private boolean json;

  abstract JsonNode fetch(ApiClient api, Clock clock);

  abstract Document show(JsonNode answer);

  @Override
  public final int run(Terminal terminal) {
    JsonNode answer = fetch(server.client(terminal), terminal.clock());
    if (json) {
      terminal.printJson(answer);
    } else {
      terminal.print(show(answer));
      if (answer.hasNonNull("next")) {
        terminal.warn("there are more; narrow the list, or raise --limit");
      }
    }
    return 0;
  }

  /** Reads one of benchstream's records out of an answer that may hold more. */
  static <T> T as(Class<T> type, JsonNode node) {
    return Json.MAPPER.convertValue(node, type);
  }

  /** Null for a value that is absent or null. */
  static @Nullable String text(JsonNode node) {
    return node.isValueNode() && !node.isNull() ? node.asText() : null;
  }
}
