package dev.benchstream.ingest.read;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.benchstream.ingest.json.DocNode;
import dev.benchstream.ingest.read.aiperf.AiperfRunConfig;
import dev.benchstream.ingest.read.aiperf.NvidiaSummary;
import dev.benchstream.ingest.read.aiperf.NvidiaTable;
import dev.benchstream.ingest.read.format.Format;
import dev.benchstream.ingest.read.genaiperf.PerfAnalyzerExport;
import dev.benchstream.ingest.read.guidellm.GuidellmReport;
import dev.benchstream.ingest.read.inferenceperf.InferencePerfReport;
import dev.benchstream.ingest.read.trtllm.TrtllmBenchReport;
import dev.benchstream.ingest.read.vllm.ServingResult;
import dev.benchstream.ingest.sanitize.AllowList;
import java.util.List;
import java.util.Optional;

/** The formats that are read. */
public final class Formats {
  static final List<Format> ALL =
      List.of(
          // First, since a history has very many.
          new HistoryRow(),
          new NvidiaSummary(),
          new NvidiaTable(),
          new PerfAnalyzerExport(),
          new ServingResult(),
          new GuidellmReport(),
          new TrtllmBenchReport(),
          new InferencePerfReport(),
          new AiperfRunConfig());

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
    return ALL.stream().filter(format -> format.recognises(DocNode.root(document))).findFirst();
  }
}
