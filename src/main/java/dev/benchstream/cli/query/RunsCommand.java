package dev.benchstream.cli.query;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.client.ApiClient;
import dev.benchstream.report.Document;
import dev.benchstream.report.Table;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.metric.Stat;
import dev.benchstream.schemas.run.Run;
import java.time.Clock;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Lists a server's runs. */
@Command(description = "List the server's runs, the latest first.")
public final class RunsCommand extends QueryCommand {
  @Mixin private ListOptions list;

  @Mixin private RunOptions runs;

  @Override
  JsonNode fetch(ApiClient api, Clock clock) {
    return api.get(
        runs.path(
            "/api/v1/runs",
            clock,
            "cluster",
            list.cluster,
            "model",
            list.model,
            "limit",
            list.limit));
  }

  @Override
  Document show(JsonNode answer) {
    Table table =
        new Table(
            "RUN",
            "TIME",
            "CLUSTER",
            "MODEL",
            ">CONC",
            ">OK",
            ">FAILED",
            ">TOK/S",
            ">TTFT P50 MS",
            ">ITL P50 MS",
            "COMMIT",
            "VERDICT");
    for (JsonNode node : answer.path("runs")) {
      Run run = as(Run.class, node);
      table.row(
          run.id(),
          run.time(),
          run.cluster(),
          run.workload().model(),
          run.workload().concurrency(),
          run.requests().ok(),
          run.requests().failed(),
          run.value(Metric.OUTPUT_TOKEN_THROUGHPUT, Stat.AVG),
          run.value(Metric.TIME_TO_FIRST_TOKEN, Stat.P50),
          run.value(Metric.INTER_TOKEN_LATENCY, Stat.P50),
          run.labels().get("commit"),
          node.path("excluded").asBoolean() ? "excluded" : text(node.path("verdict")));
    }
    return answer.path("runs").isEmpty()
        ? new Document().line("No runs.")
        : new Document().table(table);
  }
}
