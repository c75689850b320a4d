package dev.benchstream.cli.query;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.client.ApiClient;
import dev.benchstream.report.Document;
import dev.benchstream.report.Table;
import dev.benchstream.schemas.run.Finding;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.verdict.Series;
import dev.benchstream.schemas.verdict.SeriesStatus;
import java.time.Clock;
import java.util.Comparator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Lists a server's series. */
@Command(description = "List the server's series, with the smallest loss that each can detect.")
public final class SeriesCommand extends QueryCommand {
  @Mixin private ListOptions list;

  @Override
  JsonNode fetch(ApiClient api, Clock clock) {
    return api.get(
        ApiClient.path(
            "/api/v1/series", "cluster", list.cluster, "model", list.model, "limit", list.limit));
  }

  @Override
  Document show(JsonNode answer) {
    Table table =
        new Table(
            "SERIES",
            "CLUSTER",
            "NAME",
            "TOOL",
            ">RUNS",
            "LAST RUN",
            "VERDICT",
            ">DETECTS",
            "NOTES");
    answer
        .path("series")
        .valueStream()
        .sorted(
            Comparator.comparing(
                node -> node.path("name").asText() + node.path("cluster").asText()))
        .forEach(
            node -> {
              Series series = as(Series.class, node);
              SeriesStatus status =
                  node.hasNonNull("status") ? as(SeriesStatus.class, node.get("status")) : null;
              if (status == null) {
                table.row(
                    series.id(),
                    series.cluster(),
                    series.name(),
                    series.tool(),
                    null,
                    null,
                    null,
                    null,
                    "not judged yet");
              } else {
                String detects =
                    status.levels().stream()
                        .map(SeriesStatus.Level::detectablePercent)
                        .min(Double::compare)
                        .map(Text::percent)
                        .orElse(null);
                table.row(
                    series.id(),
                    series.cluster(),
                    series.name(),
                    series.tool(),
                    status.runs(),
                    status.lastTime(),
                    status.lastVerdict(),
                    detects,
                    marks(node, status));
              }
            });
    return answer.path("series").isEmpty()
        ? new Document().line("No series.")
        : new Document().table(table);
  }

  static String marks(JsonNode series, SeriesStatus status) {
    return Stream.concat(
            Stream.of(
                series.hasNonNull("incident") ? "incident" : "",
                series.path("missing").asBoolean() ? "missing" : "",
                status.pinned() ? "pinned" : "",
                status.retired() ? "retired" : ""),
            status.notes().stream().map(Finding::code))
        .filter(mark -> !mark.isEmpty())
        .collect(Collectors.joining(", "));
  }
}
