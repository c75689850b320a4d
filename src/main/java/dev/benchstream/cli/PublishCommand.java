package dev.benchstream.cli;

import dev.benchstream.ingest.find.Finds;
import dev.benchstream.ingest.find.RunFinder;
import dev.benchstream.schemas.text.Text;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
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

  @Option(
      names = "--cluster",
      required = true,
      paramLabel = "NAME",
      description = "Where the benchmarks ran.")
  private String cluster;

  @Mixin private FileOptions files;
  @Mixin private KafkaOptions kafka;

  @Option(
      names = "--backfill",
      description = "These runs are history: judge them, but notify nobody.")
  private boolean backfill;

  @Option(names = "--dry-run", description = "Show what would be sent, and send nothing.")
  private boolean dryRun;

  @Option(names = "--json", description = "Print one JSON document.")
  private boolean json;

  @Override
  public int run(Terminal terminal) {
    Publication publication = new Publication(terminal);
    try (Finds finds = RunFinder.find(paths, files.findOptions(cluster, backfill));
        Destination destination =
            dryRun || finds.runs().isEmpty()
                ? Destination.NOWHERE
                : Destination.kafka(kafka.settings())) {
      publication.send(finds, destination);
      if (json) {
        terminal.printJson(
            Map.of(
                "dry_run",
                dryRun,
                "runs",
                publication.sent(),
                "skipped",
                finds.skipped(),
                "rejected",
                publication.rejected()));
      } else {
        print(terminal.out(), publication, finds.skipped());
      }
      return LocalRuns.reportTrouble(
              terminal, publication.sent().size(), publication.rejected(), finds.skipped())
          ? TROUBLE
          : 0;
    }
  }

  private void print(PrintWriter out, Publication publication, List<Finds.Skipped> skipped) {
    List<Publication.Sent> sent = publication.sent();
    if (!sent.isEmpty()) {
      Table table = new Table("RUN", "TOOL", "MODEL", "LOAD", ">REQUESTS", "LABELS", "FILES");
      for (Publication.Sent run : sent) {
        String labels =
            run.labels().entrySet().stream().map(Object::toString).collect(Collectors.joining(" "));
        table.row(
            run.id(),
            run.tool(),
            run.workload().model(),
            RunsReport.load(run.workload()),
            run.records() == 0 ? null : run.records(),
            labels.isEmpty() ? null : labels,
            RunsReport.place(run.files()));
      }
      table.print(out);
      sent.forEach(
          run ->
              run.findings().forEach(finding -> out.println(run.id() + ": " + finding.message())));
    }
    if (dryRun) {
      skipped.forEach(
          file -> out.println(Text.printable("skipped " + file.file() + ": " + file.reason())));
    }
    out.println(
        (dryRun ? "Would send " : "Sent ")
            + Text.count(sent.size(), "run")
            + " ("
            + Text.count(sent.stream().mapToLong(Publication.Sent::records).sum(), "request")
            + ", "
            + Publication.megabytes(sent.stream().mapToLong(Publication.Sent::bytes).sum())
            + ") for cluster "
            + cluster
            + "; skipped "
            + Text.count(skipped.size(), "other file")
            + "; rejected "
            + publication.rejected().size()
            + ".");
  }
}
