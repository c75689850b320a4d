package dev.benchstream.cli.publish;

import dev.benchstream.cli.check.RunsReport;
import dev.benchstream.cli.command.LocalRuns;
import dev.benchstream.cli.command.Terminal;
import dev.benchstream.ingest.history.HistoryFile;
import dev.benchstream.publish.Publication;
import dev.benchstream.publish.SentRun;
import dev.benchstream.report.Document;
import dev.benchstream.report.Table;
import dev.benchstream.schemas.text.Text;
import java.io.PrintWriter;
import java.util.List;
import java.util.stream.Collectors;

/** Tells a person what was published. */
final class PublicationReport {
  private PublicationReport() {}

  static void print(PrintWriter out, Publication publication, boolean dryRun) {
    List<SentRun> sent = publication.runs();
    Document report = new Document().table(tableOf(sent));
    sent.forEach(
        run -> run.findings().forEach(finding -> report.line(run.id() + ": " + finding.message())));
    if (dryRun) {
      publication
          .skipped()
          .forEach(file -> report.line("skipped " + file.file() + ": " + file.reason()));
    }
    for (HistoryFile.Imported history : publication.histories()) {
      report.line(
          (dryRun ? "Would import " : "Imported ")
              + Text.count(history.runs(), "run")
              + " in "
              + history.series()
              + " series from "
              + history.file()
              + " for cluster "
              + history.cluster()
              + ".");
      if (!history.labels().isEmpty()) {
        report.line("Columns read as labels: " + String.join(", ", history.labels()) + ".");
      }
      history.notes().forEach(report::line);
    }
    if (!sent.isEmpty() || publication.histories().isEmpty()) {
      report.line(total(publication, dryRun));
    }
    out.print(report.text());
    out.flush();
  }

  private static String total(Publication publication, boolean dryRun) {
    List<SentRun> sent = publication.runs();
    return (dryRun ? "Would send " : "Sent ")
        + Text.count(sent.size(), "run")
        + " ("
        + Text.count(sent.stream().mapToLong(SentRun::records).sum(), "request")
        + ", "
        + megabytes(sent.stream().mapToLong(SentRun::bytes).sum())
        + ")"
        + (sent.isEmpty() ? "" : " for cluster " + String.join(", ", publication.clusters()))
        + "; skipped "
        + Text.count(publication.skipped().size(), "other file")
        + "; rejected "
        + publication.rejected().size()
        + ".";
  }

  private static Table tableOf(List<SentRun> sent) {
    Table table = new Table("RUN", "TOOL", "MODEL", "LOAD", ">REQUESTS", "LABELS", "FILES");
    for (SentRun run : sent) {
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
    return table;
  }

  /** Tells of each rejection, and of finding nothing. True if there was either. */
  static boolean reportTrouble(Terminal terminal, Publication publication) {
    return LocalRuns.reportTrouble(
        terminal, publication.count(), publication.rejected(), publication.skipped());
  }

  static String megabytes(long bytes) {
    return bytes < 100_000
        ? Text.format("%.1f kB", bytes / 1e3)
        : Text.format("%.1f MB", bytes / 1e6);
  }
}
