package dev.benchstream.cli.query;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.benchstream.analyze.detect.Robust;
import dev.benchstream.analyze.node.NodeReport;
import dev.benchstream.client.ApiClient;
import dev.benchstream.report.Document;
import dev.benchstream.report.Table;
import dev.benchstream.schemas.text.Json;
import dev.benchstream.schemas.text.Text;
import java.time.Clock;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Lists the nodes that runs are labelled with. */
@Command(
    description = "List each pool's nodes, with how much faster or slower than it each has been.")
public final class NodesCommand extends QueryCommand {
  private static final int LATEST_JOBS = 8;

  @Option(names = "--cluster", paramLabel = "NAME", description = "Only this cluster.")
  private @Nullable String cluster;

  @Override
  JsonNode fetch(ApiClient api, Clock clock) {
    ObjectNode all = Json.MAPPER.createObjectNode();
    ArrayNode nodes = all.putArray("nodes");
    String cursor = null;
    do {
      JsonNode page =
          api.get(ApiClient.path("/api/v1/nodes", "cluster", cluster, "cursor", cursor));
      page.path("nodes").forEach(nodes::add);
      cursor = text(page.path("next"));
    } while (cursor != null);
    return all.putNull("next");
  }

  @Override
  Document show(JsonNode answer) {
    if (answer.path("nodes").isEmpty()) {
      return new Document().line("No run has a node label; give one with --label node=NAME.");
    }
    Table table =
        new Table(
            "CLUSTER",
            "NODE",
            "STATE",
            ">OFFSET",
            ">USUALLY",
            ">JOBS",
            "LAST JOB",
            "PROBLEM",
            "LATEST JOBS, IN %");
    for (JsonNode row : answer.path("nodes")) {
      NodeReport node = as(NodeReport.class, row);
      table.row(
          node.cluster(),
          node.node(),
          node.state(),
          percent(node.offsetPercent()),
          percent(node.usualPercent()),
          node.jobs(),
          node.lastTime(),
          node.problem(),
          Robust.last(LATEST_JOBS, node.history()).stream()
              .map(job -> job.percent() == null ? "?" : Text.format("%+.1f", job.percent()))
              .collect(Collectors.joining(" ")));
    }
    return new Document()
        .table(table)
        .line("An offset is a node's throughput against that of its pool's average node.");
  }

  private static @Nullable String percent(@Nullable Double value) {
    return value == null ? null : Text.format("%+.1f%%", value);
  }
}
