package dev.benchstream.cli.query;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.cli.command.PeriodOptions;
import dev.benchstream.client.ApiClient;
import dev.benchstream.report.Document;
import dev.benchstream.report.Table;
import dev.benchstream.schemas.problem.Incident;
import java.time.Clock;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Lists a server's incidents. */
@Command(description = "List the server's active incidents, the worst first.")
public final class IncidentsCommand extends QueryCommand {
  @Mixin private ListOptions list;
  @Mixin private PeriodOptions period;

  @Option(
      names = "--commit",
      paramLabel = "COMMIT",
      description = "Those whose first bad run was of this commit.")
  private @Nullable String commit;

  @Option(names = "--all", description = "Also those that are resolved, accepted or superseded.")
  private boolean all;

  @Override
  JsonNode fetch(ApiClient api, Clock clock) {
    return api.get(
        ApiClient.path(
            "/api/v1/incidents",
            "state",
            all ? null : "open,acknowledged",
            "cluster",
            list.cluster,
            "model",
            list.model,
            "since",
            period.since(clock),
            "until",
            period.until(clock),
            "commit",
            commit,
            "limit",
            list.limit));
  }

  @Override
  Document show(JsonNode answer) {
    if (answer.path("incidents").isEmpty()) {
      return new Document().line(all ? "No incidents." : "No active incidents.");
    }
    Table table = new Table("INCIDENT", "STATE", "CLUSTER", "SERIES", "SINCE", "COMMIT", "SUMMARY");
    answer
        .path("incidents")
        .valueStream()
        .map(node -> as(Incident.class, node))
        .sorted(
            Comparator.comparing((Incident incident) -> incident.state().active())
                .thenComparing(Incident::severityPercent)
                .reversed())
        .forEach(
            incident ->
                table.row(
                    incident.id(),
                    Explanations.state(incident),
                    incident.cluster(),
                    incident.seriesName(),
                    incident.firstBad().time(),
                    incident.firstBad().commit(),
                    incident.summary()));
    return new Document().table(table);
  }
}
