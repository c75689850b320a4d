package dev.benchstream.cli.query;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.client.ApiClient;
import dev.benchstream.report.Document;
import dev.benchstream.report.Table;
import dev.benchstream.schemas.problem.Reruns;
import java.time.Clock;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Lists the runs that a server is in doubt about. */
@Command(
    description =
        "List the runs that would settle a doubt: of a suspect run, or of a loss that one job has shown.")
public final class RerunsCommand extends QueryCommand {
  @Option(names = "--cluster", paramLabel = "NAME", description = "Only this cluster.")
  private @Nullable String cluster;

  @Option(names = "--model", paramLabel = "NAME", description = "Only this model.")
  private @Nullable String model;

  @Override
  JsonNode fetch(ApiClient api, Clock clock) {
    return api.get(ApiClient.path("/api/v1/reruns", "cluster", cluster, "model", model));
  }

  @Override
  Document show(JsonNode answer) {
    if (answer.path("reruns").isEmpty()) {
      return new Document().line("No rerun is wanted.");
    }
    Table table = new Table("CLUSTER", "SERIES", "COMMIT", "NOT ON NODE", "WHY");
    for (JsonNode row : answer.path("reruns")) {
      Reruns.Rerun rerun = as(Reruns.Rerun.class, row);
      table.row(
          rerun.cluster(), rerun.seriesName(), rerun.commit(), rerun.avoidNode(), rerun.reason());
    }
    return new Document()
        .table(table)
        .line("Run each again with a new build label, on another node if there is one.");
  }
}
