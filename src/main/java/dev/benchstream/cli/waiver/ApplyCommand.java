package dev.benchstream.cli.waiver;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.api.decision.WaiverFile;
import dev.benchstream.api.decision.WaiverPlan;
import dev.benchstream.cli.command.OutputFile;
import dev.benchstream.cli.command.ServerOptions;
import dev.benchstream.cli.command.Subcommand;
import dev.benchstream.cli.command.Terminal;
import dev.benchstream.client.ApiClient;
import dev.benchstream.report.Document;
import dev.benchstream.report.Table;
import dev.benchstream.schemas.decision.Decision;
import dev.benchstream.schemas.text.Json;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.text.UserError;
import dev.benchstream.schemas.text.YamlFile;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code benchstream waivers apply}. */
@Command(
    name = "apply",
    description = "Make a file's waivers the standing ones of that file: all of it, or nothing.")
final class ApplyCommand implements Subcommand {
  @Parameters(paramLabel = "FILE", description = "YAML with a list under waivers.")
  private Path file;

  @Mixin private ServerOptions server;

  @Option(
      names = "--dry-run",
      description = "Only print the difference. Needs no more than the scope read.")
  private boolean dryRun;

  @Option(names = "--author", paramLabel = "NAME", description = "Default: your login name.")
  private String author = System.getProperty("user.name");

  @Option(
      names = "--markdown",
      paramLabel = "FILE",
      description = "Also write it as a comment for a pull request.")
  private @Nullable Path markdown;

  @Option(names = "--json", description = "Print the API's answer.")
  private boolean json;

  @Override
  public int run(Terminal terminal) throws IOException {
    WaiverFile read = YamlFile.read(file, WaiverFile.class);
    WaiverFile named =
        read.name() != null ? read : new WaiverFile(FileNames.of(file), read.waivers());
    ApiClient client = server.client(terminal);
    String path =
        dryRun ? "/api/v1/waivers/plan" : ApiClient.path("/api/v1/waivers", "author", author);
    JsonNode answer;
    try {
      answer = client.patiently(() -> client.post(path, named));
    } catch (ApiClient.Refused e) {
      throw new UserError(file + ": " + e.getMessage(), e);
    }
    Document document = document(Json.MAPPER.convertValue(answer, WaiverPlan.class));
    if (json) {
      terminal.printJson(answer);
    } else {
      terminal.print(document);
    }
    if (markdown != null) {
      OutputFile.write(markdown, document.markdown());
    }
    return 0;
  }

  private Document document(WaiverPlan plan) {
    Table table = new Table("Change", "Ticket", ">Bound", "Expires", "Scope", "Reason");
    plan.revoked().forEach(one -> row(table, "revoke", one));
    plan.added().forEach(one -> row(table, "add", one));
    Document document =
        new Document()
            .title("Waivers of " + plan.file())
            .paragraph(
                Text.format(
                    dryRun
                        ? "Would add %d, revoke %d and leave %d."
                        : "Added %d, revoked %d and left %d.",
                    plan.added().size(),
                    plan.revoked().size(),
                    plan.unchanged()))
            .table(table);
    if (!plan.warnings().isEmpty()) {
      plan.warnings().forEach(document.heading("Warnings")::item);
    }
    return document;
  }

  private static void row(Table table, String change, Decision.Granted one) {
    Decision.Waive terms = one.waiver();
    table.row(
        change,
        terms.ticket(),
        WaiversCommand.bound(terms),
        terms.expires(),
        terms.scope(),
        one.reason());
  }
}
