package dev.benchstream.cli;

import dev.benchstream.ingest.find.FailedAttempt;
import dev.benchstream.ingest.find.Finds;
import dev.benchstream.ingest.find.RunFinder;
import dev.benchstream.publish.Destination;
import dev.benchstream.publish.Publication;
import dev.benchstream.schemas.text.Json;
import dev.benchstream.schemas.text.Text;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code benchstream publish}. */
@Command(
    description =
        "Send runs to the pipeline. Exits 0 only when all of it is acknowledged; sending a run again is safe.")
final class PublishCommand implements Subcommand {
  @Parameters(
      arity = "1..*",
      paramLabel = "PATH",
      description = "Result files, folders or archives.")
  private List<Path> paths;

  @Mixin private PublishOptions options;
  @Mixin private FollowOptions follow;

  @Option(names = "--dry-run", description = "Show what would be sent, and send nothing.")
  private boolean dryRun;

  @Option(names = "--json", description = "Print one JSON document.")
  private boolean json;

  @Override
  public int run(Terminal terminal) throws InterruptedException {
    Supplier<Destination> destination =
        dryRun ? () -> Destination.NOWHERE : options.destination(terminal);
    Publication publication =
        follow.isOn()
            ? follow.follow(paths, options.findOptions(terminal), destination, terminal)
            : send(terminal, destination);
    if (json) {
      terminal.printJson(Json.tree(publication).put("dry_run", dryRun));
    } else {
      PublicationReport.print(terminal.out(), publication, options.cluster(), dryRun);
    }
    return PublicationReport.reportTrouble(terminal, publication) ? TROUBLE : 0;
  }

  private Publication send(Terminal terminal, Supplier<Destination> connect) {
    try (Finds finds = RunFinder.find(paths, options.findOptions(terminal));
        Destination destination = count(finds) == 0 ? Destination.NOWHERE : connect.get();
        ProgressLine progress = new ProgressLine(terminal, count(finds))) {
      finds.attempts().stream()
          .filter(attempt -> !attempt.isIdentified())
          .forEach(
              attempt ->
                  terminal.warn(
                      "a benchmark failed in "
                          + Text.printable(attempt.folder())
                          + ", but its series is unknown; publish that folder with --model, --concurrency, --input-tokens and the like"));
      return Publication.send(finds, destination, terminal.clock(), progress);
    }
  }

  private static int count(Finds finds) {
    return finds.runs().size()
        + (int) finds.attempts().stream().filter(FailedAttempt::isIdentified).count();
  }
}
