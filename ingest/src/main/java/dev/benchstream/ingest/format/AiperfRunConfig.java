package dev.benchstream.ingest.format;

import dev.benchstream.ingest.json.AllowList;
import dev.benchstream.ingest.json.Node;

/**
 * The {@code run_config.json} of a repeat or sweep point. It describes a run that left no summary.
 */
final class AiperfRunConfig implements Format {
  private final AllowList allowList = NvidiaConfig.allowList("cfg").text("", "benchmark_id");

  @Override
  public AllowList allowList() {
    return allowList;
  }

  @Override
  public boolean recognises(Node document) {
    return document.hasAny("benchmark_id") && document.hasAny("cfg.phases");
  }

  @Override
  public Account read(Node document) {
    NvidiaConfig config = new NvidiaConfig(document.at("cfg"), true);
    return new Account(NvidiaSummary.AIPERF, null, config.settings(), config.plan(), null, null);
  }
}
