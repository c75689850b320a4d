package dev.benchstream.ingest.read.trtllm;

import static dev.benchstream.ingest.Published.write;
import static dev.benchstream.ingest.Samples.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.benchstream.ingest.Published;
import dev.benchstream.ingest.Samples;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.run.Ids;
import dev.benchstream.schemas.run.RequestCounts;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TrtllmBenchReportTest {
  @TempDir Path root;

  private Published.Outcome only(String text) {
    return Published.of(write(root, "result.json", text)).only();
  }

  @Test
  void aTrtllmBenchReportIsARunWhoseLoadMustBeGiven() {
    Published.Outcome run = only(Samples.TRTLLM_BENCH);

    assertThat(run.workload().fields())
        .isEqualTo(
            Map.of(
                "model",
                "acme/m",
                "streaming",
                "true",
                "input_tokens",
                "512",
                "dataset",
                "d.jsonl"));
    assertThat(run.description().labels())
        .isEqualTo(Map.of("engine_version", "1.2.0rc1", "tp_size", "2"));
    assertThat(run.metric(Metric.OUTPUT_TOKEN_THROUGHPUT).avg()).isEqualTo(640);
    assertThat(run.metric(Metric.TIME_TO_FIRST_TOKEN).p99()).isEqualTo(96);
    assertThat(run.summary().requests()).isEqualTo(new RequestCounts(200L, null, null, null));
    assertThat(run.findings()).containsExactly("unknown_load");
  }

  @Test
  void theEnginesOtherSettingsAreContextButTheIssueRateIsAResult() {
    String report =
        Samples.TRTLLM_BENCH
            .replace(json("'tp_size':2"), json("'kv_cache_percentage':0.9,'issue_rate':1.3e16"))
            .replace(json("'version':'1.2.0rc1'"), json("'backend':'Pytorch'"));

    assertThat(only(report).description().labels())
        .isEqualTo(
            Map.of(
                "setting.world_info.kv_cache_percentage",
                "0.9",
                "setting.engine.backend",
                "#" + Ids.of("Pytorch")));
  }
}
