package dev.benchstream.cli.publish;

import dev.benchstream.cli.command.HistoryFlags;
import dev.benchstream.cli.command.LocalRuns;
import dev.benchstream.cli.command.Subcommand;
import dev.benchstream.cli.command.Terminal;
import dev.benchstream.ingest.file.SkippedFiles;
import dev.benchstream.ingest.find.FindOptions;
import dev.benchstream.ingest.find.FoundRuns;
import dev.benchstream.ingest.find.RunFinder;
import dev.benchstream.ingest.history.HistoryOptions;
import dev.benchstream.publish.Destination;
import dev.benchstream.publish.HistoryImport;
import dev.benchstream.publish.Publication;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.run.Validity;
import dev.benchstream.schemas.text.Json;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.text.UserError;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code benchstream publish}. */
@Command(
    description =
        "Send runs to the pipeline. Exits 0 only when all of it is acknowledged; sending a run again is safe.")
public final class PublishCommand implements Subcommand {
  @Parameters(
      arity = "1..*",
      paramLabel = "PATH",
      description =
          "Result files, folders or archives; or histories (CSV, or a dashboard's data.js), as backtest reads them.")
  private List<Path> paths;

  @Mixin private PublishOptions options;
  @Mixin private FollowOptions follow;

  @Mixin private HistoryFlags history;

  @Option(
      names = "--like",
      paramLabel = "RESULTS",
      description =
          "Real results, whose tool and settings fill a history's gaps, so that later runs continue its series.")
  private @Nullable Path like;

  @Option(names = "--dry-run", description = "Show what would be sent, and send nothing.")
  private boolean dryRun;

  @Option(names = "--json", description = "Print one JSON document.")
  private boolean json;

  @Override
  public int run(Terminal terminal) throws InterruptedException {
    if (follow.isOn() && (like != null || !history.options().equals(HistoryOptions.NONE))) {
      throw new UserError(
          "--column, --series-names and --like are for histories, which --follow does not read");
    }
    Supplier<Destination> destination =
        dryRun ? () -> Destination.NOWHERE : options.destination(terminal);
    Instant began = terminal.clock().instant();
    Publication publication =
        follow.isOn()
            ? follow.follow(paths, options.findOptions(terminal), destination, terminal)
            : send(terminal, destination);
    List<String> warnings = dryRun ? List.of() : options.warn(terminal, publication, began);
    if (json) {
      terminal.printJson(
          Json.tree(publication).put("dry_run", dryRun).putPOJO("warnings", warnings));
    } else {
      PublicationReport.print(terminal.out(), publication, dryRun);
    }
    return PublicationReport.reportTrouble(terminal, publication) ? TROUBLE : 0;
  }

  private Publication send(Terminal terminal, Supplier<Destination> connect) {
    try (FoundRuns finds = RunFinder.find(paths, options.findOptions(terminal))) {
      HistoryImport histories = new HistoryImport(finds, history.options(), likeRuns(terminal));
      finds.attempts().stream()
          .filter(attempt -> !finds.failures().contains(attempt))
          .forEach(
              attempt ->
                  terminal.warn(
                      "a benchmark failed in "
                          + Text.printable(attempt.folder())
                          + ", but its series is unknown; publish that folder with --model, --concurrency, --input-tokens and the like"));
      finds.skipped().stream()
          .filter(file -> file.reason().equals(SkippedFiles.GONE))
          .forEach(file -> terminal.warn(Text.printable(file.file() + ": " + file.reason())));
      try (Destination destination =
              count(finds) == 0 && histories.isEmpty() ? Destination.NOWHERE : connect.get();
          ProgressLine progress = new ProgressLine(terminal, count(finds))) {
        return histories.send(
            Publication.send(finds, destination, terminal.clock(), progress),
            destination,
            terminal.clock(),
            progress::rows);
      }
    }
  }

  private List<Run> likeRuns(Terminal terminal) {
    if (like == null) {
      return List.of();
    }
    List<Run> runs =
        LocalRuns.read(List.of(like), FindOptions.forCluster(FindOptions.LOCAL), terminal.clock())
            .runs()
            .stream()
            .filter(run -> run.validity() == Validity.VALID)
            .toList();
    if (runs.isEmpty()) {
      throw new UserError("--like: there is no sound run in " + like);
    }
    return runs;
  }

  private static int count(FoundRuns finds) {
    return finds.runs().size() + finds.failures().size();
  }
}
