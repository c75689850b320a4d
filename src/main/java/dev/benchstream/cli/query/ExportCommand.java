package dev.benchstream.cli.query;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.benchstream.cli.command.ServerOptions;
import dev.benchstream.cli.command.Subcommand;
import dev.benchstream.cli.command.Terminal;
import dev.benchstream.client.ApiClient;
import dev.benchstream.schemas.text.Faults;
import dev.benchstream.schemas.text.UserError;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code benchstream export}. */
@Command(
    description = "Print the server's runs as JSON Lines, with a column for each label and figure.")
public final class ExportCommand implements Subcommand {
  @Mixin private ServerOptions server;

  @Option(names = "--cluster", paramLabel = "NAME", description = "Only this cluster.")
  private @Nullable String cluster;

  @Option(names = "--model", paramLabel = "NAME", description = "Only this model.")
  private @Nullable String model;

  @Mixin private RunOptions runs;

  @Option(
      names = "--figure",
      paramLabel = "NAME",
      split = ",",
      description =
          "Such as time_to_first_token.p99; a bare name is the mean. Default: the usual ones.")
  private List<String> figures = new ArrayList<>();

  @Override
  public int run(Terminal terminal) {
    ApiClient api = server.client(terminal);
    String path =
        runs.path(
            "/api/v1/runs.jsonl",
            terminal.clock(),
            "cluster",
            cluster,
            "model",
            model,
            "figure",
            figures);
    try (Reader lines = new InputStreamReader(api.stream(path, Map.of()), UTF_8)) {
      char[] chunk = new char[1 << 16];
      for (int size = lines.read(chunk); size >= 0; size = lines.read(chunk)) {
        terminal.out().write(chunk, 0, size);
        if (terminal.out().checkError()) {
          throw new UserError("the export is incomplete: its output is closed or full");
        }
      }
    } catch (IOException e) {
      throw new UserError(
          "the export is incomplete: " + api.server() + " broke off (" + Faults.describe(e) + ")",
          e);
    }
    return 0;
  }
}
