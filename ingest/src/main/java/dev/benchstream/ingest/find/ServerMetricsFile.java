package dev.benchstream.ingest.find;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.benchstream.ingest.file.SkippedFiles;
import dev.benchstream.ingest.file.SourceFile;
import dev.benchstream.ingest.file.Spool;
import dev.benchstream.ingest.find.part.DocumentDigest;
import dev.benchstream.ingest.find.part.RunParts;
import dev.benchstream.ingest.json.DocNode;
import dev.benchstream.ingest.json.LenientJson;
import dev.benchstream.ingest.read.ToolDocument;
import dev.benchstream.ingest.read.telemetry.ServerMetrics;
import dev.benchstream.schemas.run.Finding;
import dev.benchstream.schemas.text.UserError;
import java.io.IOException;
import java.util.Optional;
import java.util.stream.Stream;

/** Adds the server's metrics, which aiperf exports beside its summary, to that summary. */
final class ServerMetricsFile {
  private ServerMetricsFile() {}

  /** A warning if the file is there, but of no use. */
  static Optional<Finding> addTo(RunParts run, Spool spool) {
    DocumentDigest summary = run.summary;
    SourceFile file = beside(run.home).orElse(null);
    if (summary == null || summary.rounded() || !summary.tool().equals("aiperf") || file == null) {
      return Optional.empty();
    }
    try (JsonParser parser = LenientJson.FACTORY.createParser(file.openDocument())) {
      ObjectNode json = summary.load().json();
      run.summary =
          DocumentDigest.of(
              ToolDocument.of(ServerMetrics.read(parser, DocNode.root(json)).addedTo(json)), spool);
      return Optional.empty();
    } catch (IOException | UserError e) {
      return Optional.of(
          new Finding(
              "unreadable_telemetry",
              "The server's metrics in "
                  + file.name()
                  + " were left out: "
                  + SkippedFiles.describe(e)
                  + ". The run's own figures are whole."));
    }
  }

  private static Optional<SourceFile> beside(SourceFile result) {
    String prefix = result.name().replaceFirst("(_aiperf)?\\.jsonl?(\\.gz|\\.zst)?$", "");
    return Stream.of(prefix + "_server_metrics.json", "server_metrics_export.json")
        .flatMap(name -> Stream.of(name, name + ".gz", name + ".zst"))
        .flatMap(name -> result.folder().file(name).stream())
        .findFirst();
  }
}
