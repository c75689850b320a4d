package dev.benchstream.cli.state;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.cli.Table;
import dev.benchstream.client.ApiClient;
import dev.benchstream.schemas.Metric;
import dev.benchstream.schemas.Run;
import dev.benchstream.schemas.Stat;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Lists a server's runs. */
@Command(description = "List the server's runs, the latest first.")
public final class RunsCommand extends StateCommand {
  @Mixin private ListOptions list;

  @Option(names = "--series", paramLabel = "ID")
  private @Nullable String series;

  @Option(names = "--verdict", paramLabel = "WORD", description = "Such as regression,suspect")
  private @Nullable String verdict;

  @Option(names = "--label", paramLabel = "K=V")
  private List<String> labels = new ArrayList<>();

  @Override
  JsonNode fetch(ApiClient api) {
    return api.get(
        ApiClient.path(
            "/api/v1/runs",
            "cluster",
            list.cluster,
            "model",
            list.model,
            "series",
            series,
            "verdict",
            verdict,
            "label",
            labels,
            "limit",
            list.limit));
  }

  @Override
  void show(JsonNode answer, PrintWriter out) {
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
    table.print(out);
  }
}
