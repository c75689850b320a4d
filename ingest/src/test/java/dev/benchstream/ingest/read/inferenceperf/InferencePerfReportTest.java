package dev.benchstream.ingest.read.inferenceperf;

import static dev.benchstream.ingest.Published.write;
import static dev.benchstream.ingest.Samples.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.benchstream.ingest.Published;
import dev.benchstream.ingest.Samples;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.run.Workload;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InferencePerfReportTest {
  @TempDir Path root;

  @Test
  void eachStageOfInferencePerfIsARunDescribedByTheConfigBesideIt() {
    write(root, "stage_0_lifecycle_metrics.json", Samples.INFERENCE_PERF_STAGE);
    write(
        root,
        "stage_1_lifecycle_metrics.json",
        Samples.INFERENCE_PERF_STAGE.replace(
            json("'requested_rate':10"), json("'requested_rate':202,'concurrency':4")));
    write(
        root, "summary_lifecycle_metrics.json", Samples.INFERENCE_PERF_STAGE.replace("202", "404"));
    write(
        root,
        "adapter_a_stage_0_lifecycle_metrics.json",
        Samples.INFERENCE_PERF_STAGE.replace("202", "101"));
    write(root, "per_request_lifecycle_metrics.json", json("[{'request':'SECRET'}]"));
    write(
        root,
        "summary_prometheus_metrics.json",
        json("{'load_summary':{},'successes':{'count':3,'request_latency':{'mean':1}}}"));
    write(
        root,
        "config.yaml",
        """
        api: {type: completion, streaming: false, headers: {a: SECRET}}
        data: {type: random, input_distribution: {mean: 512.0, std_dev: 10}, output_distribution: {mean: 64, std_dev: 0}, shared_prefix: {num_groups: 10}}
        load: {type: poisson, sweep: null, lora_traffic_split: [{name: a, split: 0.5}, {name: b, split: 0.5}]}
        server: {model_name: acme/m, api_key: SECRET}
        """);
    Published published = Published.of(root);

    assertThat(published.rejections()).isEmpty();
    assertThat(published.exposed()).doesNotContain(Samples.SECRET);
    assertThat(published.runs())
        .extracting(Published.Outcome::workload)
        .containsExactlyInAnyOrder(
            new Workload(
                "acme/m",
                "completions",
                false,
                Workload.Load.REQUEST_RATE,
                null,
                10.0,
                512.0,
                64.0,
                "input stddev 10",
                "synthetic"),
            new Workload(
                "acme/m",
                "completions",
                false,
                Workload.Load.CONCURRENCY,
                4,
                null,
                512.0,
                64.0,
                "input stddev 10",
                "synthetic"));
    Published.Outcome run = published.runs().get(0);
    assertThat(run.description().labels())
        .isEqualTo(Map.of("workload.adapters", "a;b weights=0.5"));
    assertThat(run.metric(Metric.REQUEST_LATENCY).p50()).isEqualTo(500);
    assertThat(run.metric(Metric.INTER_TOKEN_LATENCY).avg()).isEqualTo(10);
    assertThat(run.summary().requests().failed()).isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          type: random, input_distribution: {type: uniform, min: 100, max: 300, mean: 512, std_dev: 200} | input_tokens | 200
          type: random, input_distribution: {type: uniform, min: 100, max: 300, mean: 512, std_dev: 200} | length_spread | input uniform 100 to 300
          type: random, input_distribution: {type: normal, min: 10, max: 1024, mean: 512, std_dev: 200} | length_spread | input stddev 200
          type: random, input_distribution: {min: 10, max: 600, mean: 512, std_dev: 200} | length_spread | input stddev 200, input 10 to 600
          type: random, input_distribution: {min: 512, max: 512, mean: 512, std_dev: 0} | length_spread |
          type: random, input_distribution: 700 | input_tokens | 700
          type: cnn_dailymail, output_distribution: {min: 50, max: 90, mean: 512, std_dev: 200} | length_spread | output 50 to 90
          type: cnn_dailymail, output_distribution: {min: 50, max: 90, mean: 512, std_dev: 200} | output_tokens |
          type: conversation_replay, conversation_replay: {turns_per_conversation: {type: fixed, mean: 6, std_dev: 0, min: 1, max: 9}, input_tokens_per_turn: {type: uniform, min: 10, max: 99, mean: 50, std_dev: 0}} | workload.turns | 6 input=50(type uniform, max 99)
          type: conversation_replay, conversation_replay: {shared_system_prompt_len: 900, num_conversations: 20} | workload.system_prompt | length=900
          type: conversation_replay, conversation_replay: {num_conversations: 20} | setting.data.conversation_replay.num_conversations | 20
          """)
  void inferencePerfsLengthsDependOnItsKindOfData(String data, String field, String value) {
    write(root, "stage_0_lifecycle_metrics.json", Samples.INFERENCE_PERF_STAGE);
    write(root, "config.yaml", "data: {" + data + "}");
    Published.Outcome run = Published.of(root).only();
    Map<String, String> fields = run.workload().fields();
    fields.putAll(run.description().labels());

    assertThat(fields.get(field)).isEqualTo(value);
  }
}
