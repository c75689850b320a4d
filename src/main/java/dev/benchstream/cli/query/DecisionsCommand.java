package dev.benchstream.cli.query;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.client.ApiClient;
import dev.benchstream.report.Document;
import java.time.Clock;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Lists a server's decisions. */
@Command(description = "List the decisions that people have made, the latest first.")
public final class DecisionsCommand extends QueryCommand {
  @Option(
      names = "--limit",
      paramLabel = "N",
      description = "Up to 1000. Default: ${DEFAULT-VALUE}")
  private int limit = 50;

  @Override
  JsonNode fetch(ApiClient api, Clock clock) {
    return api.get(ApiClient.path("/api/v1/decisions", "limit", limit));
  }

  @Override
  Document show(JsonNode answer) {
    JsonNode decisions = answer.path("decisions");
    return decisions.isEmpty()
        ? new Document().line("No decisions.")
        : new Document().table(Explanations.decisions(decisions));
  }
}
