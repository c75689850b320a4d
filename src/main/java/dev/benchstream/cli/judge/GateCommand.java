package dev.benchstream.cli.judge;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.analyze.compare.ComparisonReport;
import dev.benchstream.api.gate.GateRequest;
import dev.benchstream.cli.command.FileOptions;
import dev.benchstream.cli.command.LocalRuns;
import dev.benchstream.cli.command.ServerOptions;
import dev.benchstream.cli.command.Subcommand;
import dev.benchstream.cli.command.Terminal;
import dev.benchstream.client.ApiClient;
import dev.benchstream.ingest.find.FindOptions;
import dev.benchstream.live.JobLabels;
import dev.benchstream.schemas.run.Labels;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.text.Json;
import dev.benchstream.schemas.text.UserError;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code benchstream gate}. */
@Command(description = "Judge a proposed change's runs against a server's history. Stores nothing.")
public final class GateCommand implements Subcommand {
  @Parameters(
      arity = "1..*",
      paramLabel = "PATH",
      description = "Result files, folders or archives. Reruns are pooled.")
  private List<Path> paths;

  @Option(
      names = "--cluster",
      required = true,
      paramLabel = "NAME",
      description = "The cluster whose history is the baseline.")
  private String cluster;

  @Option(
      names = "--branch",
      paramLabel = "NAME",
      description =
          "The target branch. Default: main, else master, else runs without a branch label.")
  private @Nullable String branch;

  @Option(
      names = "--base",
      paramLabel = "COMMIT",
      description = "Judge against the branch as it was at this commit, not as it is.")
  private @Nullable String base;

  @Mixin private ServerOptions server;
  @Mixin private ReportOptions reports;
  @Mixin private FileOptions files;

  @Override
  public int run(Terminal terminal) {
    ApiClient client = server.client(terminal);
    FindOptions flags = files.findOptions(Labels.checkedCluster(cluster), false);
    flags.given().offerLabels(JobLabels.node(terminal.environment()), JobLabels.SOURCE);
    LocalRuns local = LocalRuns.read(paths, flags, terminal.clock());
    List<Run> runs = local.runs().stream().map(run -> run.withProfile(null)).toList();
    return reports.deliver(
        terminal,
        runs.isEmpty() ? ComparisonReport.of(List.of(), List.of()) : ask(client, runs),
        ComparisonReport.IfMissing.NOTHING,
        List.of(local));
  }

  private ComparisonReport ask(ApiClient client, List<Run> runs) {
    JsonNode answer =
        client.patiently(() -> client.post("/api/v1/gate", new GateRequest(runs, branch, base)));
    if (!answer.path("verdict").isTextual() || !answer.path("points").isArray()) {
      throw new UserError(client.server() + " did not answer as benchstream does");
    }
    return Json.MAPPER.convertValue(answer, ComparisonReport.class);
  }
}
