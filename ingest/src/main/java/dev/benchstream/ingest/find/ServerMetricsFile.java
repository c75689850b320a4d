package dev.benchstream.ingest.find;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.benchstream.ingest.format.ToolDocument;
import dev.benchstream.ingest.internal.files.Ledger;
import dev.benchstream.ingest.internal.files.SourceFile;
import dev.benchstream.ingest.internal.files.Spool;
import dev.benchstream.ingest.internal.parts.Candidate;
import dev.benchstream.ingest.internal.parts.Digest;
import dev.benchstream.ingest.internal.telemetry.ServerMetrics;
import dev.benchstream.ingest.json.LenientJson;
import dev.benchstream.ingest.json.Node;
import dev.benchstream.schemas.Finding;
import dev.benchstream.schemas.UserError;
import java.io.IOException;
import java.util.Optional;
import java.util.stream.Stream;

/** Adds the server's metrics, which aiperf exports beside its summary, to that summary. */
final class ServerMetricsFile {
  private ServerMetricsFile() {}

  /** A warning if the file is there, but of no use. */
  static Optional<Finding> addTo(Candidate run, Spool spool) {
    Digest summary = run.summary;
    SourceFile file = beside(run.home).orElse(null);
    if (summary == null || summary.rounded() || !summary.tool().equals("aiperf") || file == null) {
      return Optional.empty();
    }
    try (JsonParser parser = LenientJson.FACTORY.createParser(file.openDocument())) {
      ObjectNode json = summary.load().json();
      run.summary =
          Digest.of(
              ToolDocument.of(ServerMetrics.read(parser, Node.root(json)).addedTo(json)), spool);
      return Optional.empty();
    } catch (IOException | UserError e) {
      return Optional.of(
          new Finding(
              "unreadable_telemetry",
              "The server's metrics in "
                  + file.name()
                  + " were left out: "
                  + Ledger.describe(e)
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
