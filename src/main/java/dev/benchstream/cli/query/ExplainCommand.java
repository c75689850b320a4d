package dev.benchstream.cli.query;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.client.ApiClient;
import dev.benchstream.report.Document;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.text.UserError;
import java.time.Clock;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Shows all that is known about one id. */
@Command(description = "Explain a problem, an incident, a run's verdict, or a series.")
public final class ExplainCommand extends QueryCommand {
  @Parameters(paramLabel = "ID", description = "Of a problem, an incident, a run or a series.")
  private String id;

  @Override
  JsonNode fetch(ApiClient api, Clock clock) {
    for (String kind : List.of("problems", "incidents", "runs", "series")) {
      try {
        return api.get("/api/v1/" + kind + "/" + ApiClient.encode(id));
      } catch (ApiClient.Refused e) {
        if (e.status() != 404) {
          throw e;
        }
      }
    }
    throw new UserError(
        api.server() + " has no problem, incident, run or series " + Text.quote(id));
  }

  @Override
  Document show(JsonNode answer) {
    Document document = new Document();
    Explanations explain = new Explanations(document);
    if (answer.has("members")) {
      explain.problem(answer);
    } else if (answer.has("first_bad")) {
      explain.incident(answer);
    } else if (answer.has("judgements")) {
      explain.run(answer);
    } else {
      explain.series(answer);
    }
    return document;
  }
}
