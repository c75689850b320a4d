package dev.benchstream.ingest.read.aiperf;

import dev.benchstream.ingest.json.DocNode;
import dev.benchstream.ingest.read.format.Format;
import dev.benchstream.ingest.read.format.ReportedRun;
import dev.benchstream.ingest.sanitize.AllowList;

/**
 * The {@code run_config.json} of a repeat or sweep point. It describes a run that left no summary.
 */
public final class AiperfRunConfig implements Format {
  private final AllowList allowList = NvidiaConfig.allowList("cfg").text("", "benchmark_id");

  @Override
  public AllowList allowList() {
    return allowList;
  }

  @Override
  public boolean recognises(DocNode document) {
    return document.hasAny("benchmark_id") && document.hasAny("cfg.phases");
  }

  @Override
  public ReportedRun read(DocNode document) {
    NvidiaConfig config = new NvidiaConfig(document.at("cfg"), true);
    return new ReportedRun(
        NvidiaSummary.AIPERF, null, config.settings(), config.plan(), null, null);
  }
}
