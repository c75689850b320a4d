package dev.benchstream.cli.query;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.analyze.owner.Ownership;
import dev.benchstream.analyze.problem.ProblemReport;
import dev.benchstream.cli.command.PeriodOptions;
import dev.benchstream.client.ApiClient;
import dev.benchstream.report.Document;
import dev.benchstream.report.Table;
import dev.benchstream.schemas.problem.Problem;
import java.time.Clock;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Lists a server's problems. */
@Command(
    description = "List the server's active problems: one for each change that made things worse.")
public final class ProblemsCommand extends QueryCommand {
  @Mixin private ListOptions list;
  @Mixin private PeriodOptions period;
  @Mixin private OwnerOptions whose;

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
            "/api/v1/problems",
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
            "team",
            whose.team,
            "assignee",
            whose.assignee,
            "ticket",
            whose.ticket,
            "limit",
            list.limit));
  }

  @Override
  Document show(JsonNode answer) {
    if (answer.path("problems").isEmpty()) {
      return new Document().line(all ? "No problems." : "No active problems.");
    }
    Table table =
        new Table(
            "PROBLEM", "STATE", "SINCE", "RANGE", "TEAM", "ASSIGNEE", "TICKET", "WHERE", "WORST");
    for (JsonNode row : answer.path("problems")) {
      Problem problem = as(Problem.class, row);
      Ownership ownership = as(Ownership.class, row);
      table.row(
          problem.id(),
          Explanations.state(problem),
          problem.firstBad().time(),
          ProblemReport.rangeOf(problem.lastGood(), problem.firstBad()),
          ownership.teamNames(),
          ownership.assignee(),
          ownership.ticket(),
          text(row.path("scope")),
          problem.summary());
    }
    return new Document().table(table);
  }
}
