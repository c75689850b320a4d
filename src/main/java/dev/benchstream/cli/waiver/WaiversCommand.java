package dev.benchstream.cli.waiver;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.api.decision.WaiverReview;
import dev.benchstream.cli.command.ServerOptions;
import dev.benchstream.cli.command.Subcommand;
import dev.benchstream.cli.command.Terminal;
import dev.benchstream.client.ApiClient;
import dev.benchstream.report.Cells;
import dev.benchstream.report.Document;
import dev.benchstream.report.Table;
import dev.benchstream.schemas.decision.Decision;
import dev.benchstream.schemas.metric.Figure;
import dev.benchstream.schemas.text.Json;
import dev.benchstream.schemas.text.Text;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code benchstream waivers}. */
@Command(
    description =
        "List the waivers that need a look; or apply a file of them, or convert a skip list.",
    subcommands = {ApplyCommand.class, ConvertCommand.class})
public final class WaiversCommand implements Subcommand {
  @Mixin private ServerOptions server;

  @Option(
      names = "--all",
      description = "Also those that are needed, or whose series have yet to run.")
  private boolean all;

  @Option(
      names = "--limit",
      paramLabel = "N",
      description = "Up to 1000. Default: ${DEFAULT-VALUE}")
  private int limit = 200;

  @Option(names = "--json", description = "Print the API's answer.")
  private boolean json;

  @Override
  public int run(Terminal terminal) {
    ApiClient client = server.client(terminal);
    String path =
        ApiClient.path(
            "/api/v1/waivers",
            "status",
            all ? null : "expired,expiring,unneeded,unmatched",
            "limit",
            limit);
    JsonNode answer = client.patiently(() -> client.get(path));
    if (json) {
      terminal.printJson(answer);
      return 0;
    }
    Table table =
        new Table("DECISION", "STATUS", "EXPIRES", "TICKET", ">BOUND", ">SERIES", "FILE", "SCOPE");
    for (JsonNode row : answer.path("waivers")) {
      WaiverReview one = Json.MAPPER.convertValue(row, WaiverReview.class);
      Decision.Waive terms = one.waiver();
      table.row(
          one.id(),
          one.status(),
          terms.expires(),
          terms.ticket(),
          bound(terms),
          one.series(),
          terms.file(),
          terms.scope());
    }
    terminal.print(
        answer.path("waivers").isEmpty()
            ? new Document()
                .line(all ? "No waivers." : "No waiver needs a look; --all lists the others.")
            : new Document().table(table));
    if (answer.hasNonNull("next")) {
      terminal.warn("there are more; raise --limit");
    }
    return 0;
  }

  static String bound(Decision.Waive terms) {
    return Text.percent(terms.boundPercent())
        + (terms.metrics().isEmpty() ? "" : " of " + Cells.joined(terms.metrics(), Figure::title));
  }
}
