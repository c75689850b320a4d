package dev.benchstream.ingest.format;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.benchstream.ingest.format.internal.HistoryRow;
import dev.benchstream.ingest.json.AllowList;
import dev.benchstream.ingest.json.Node;
import java.util.List;
import java.util.Optional;

/** The formats that are read. */
public final class Formats {
  static final List<Format> ALL =
      List.of(
          new NvidiaSummary(),
          new NvidiaTable(),
          new PerfAnalyzerExport(),
          new ServingResult(),
          new GuidellmReport(),
          new TrtllmBenchReport(),
          new InferencePerfReport(),
          new AiperfRunConfig(),
          new HistoryRow());

  private static final AllowList ANY = any();

  private Formats() {}

  private static AllowList any() {
    AllowList any = new AllowList();
    ALL.forEach(format -> any.include(format.allowList()));
    return any;
  }

  /** For a document whose format is not yet known. */
  public static AllowList allowList() {
    return ANY;
  }

  public static Optional<Format> of(ObjectNode document) {
    return ALL.stream().filter(format -> format.recognises(Node.root(document))).findFirst();
  }
}
