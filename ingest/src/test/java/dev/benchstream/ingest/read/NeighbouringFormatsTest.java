package dev.benchstream.ingest.read;

import static dev.benchstream.ingest.Published.write;
import static dev.benchstream.ingest.Samples.json;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.benchstream.ingest.Published;
import dev.benchstream.ingest.Samples;
import dev.benchstream.ingest.find.FindOptions;
import dev.benchstream.ingest.identity.Settings;
import dev.benchstream.schemas.event.Request;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.run.RequestCounts;
import dev.benchstream.schemas.run.Source;
import dev.benchstream.schemas.run.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Reports of trtllm-bench, inference-perf and guidellm 0.7, and the serving benchmarks' odd cases.
 */
class NeighbouringFormatsTest {
  static final String TRTLLM_BENCH =
      json(
          "{'engine':{'model':'acme/m','model_path':'/SECRET','version':'1.2.0rc1'},'world_info':{'tp_size':2},"
              + "'request_info':{'num_requests':200,'avg_input_length':512.0,'avg_output_length':63.5},"
              + "'performance':{'total_latency_ms':20000.123456,'avg_request_latency_ms':773.0,'request_throughput_req_s':10.0,"
              + "'system_output_throughput_tok_s':640.0,'request_latency_percentiles_ms':{'p99':800.0,'minimum':700.0}},"
              + "'streaming_metrics':{'avg_ttft_ms':80.0,'avg_tpot_ms':11.0,'ttft_percentiles':{'p99':96.0}},"
              + "'dataset':{'dataset_path':'/SECRET/d.jsonl','isl_stats':{'minimum':512,'maximum':512},'osl_stats':{'minimum':10,'maximum':99}}}");

  static final String STAGE =
      json(
          "{'benchmark_time_seconds':20.0,'load_summary':{'count':202,'requested_rate':10,'achieved_rate':9.9},"
              + "'successes':{'count':200,'latency':{'request_latency':{'mean':0.75,'median':0.5},'time_per_output_token':{'mean':0.01},"
              + "'time_to_first_token':null},'throughput':{'output_tokens_per_sec':640.0},'prompt_len':{'mean':512}},"
              + "'failures':{'count':2,'by_label':{'503':{'messages':['SECRET']}}}}");

  private static final String SGLANG =
      json(
          "{'backend':'sglang','dataset_name':'sharegpt','request_rate':Infinity,'max_concurrency':8,'server_info':{'model_path':'acme/m'},"
              + "'duration':20,'completed':100,'total_input_tokens':5000,'total_output_tokens':6400,'total_output_tokens_retokenized':6300,"
              + "'input_throughput':250,'mean_e2e_latency_ms':773,'mean_ttft_ms':80,'mean_itl_ms':11,'max_concurrent_requests':9}");

  @TempDir Path root;

  private Published.Outcome only(String text) {
    return Published.of(write(root, "result.json", text)).only();
  }

  private static String guidellm(String spec, String... strategies) {
    return json(
        Arrays.stream(strategies)
            .map(
                strategy ->
                    "{'config':{'id_':'"
                        + strategy.hashCode()
                        + "','strategy':"
                        + strategy
                        + ",'requests':{'kind':'pytorch'},'backend':{'model':'m'}},"
                        + "'metrics':{'request_latency':{'successful':{'mean':1,'count':9}}}}")
            .collect(Collectors.joining(",", "{" + spec + ",'benchmarks':[", "]}")));
  }

  @Test
  void aTrtllmBenchReportIsARunWhoseLoadMustBeGiven() {
    Published.Outcome run = only(TRTLLM_BENCH);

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
  void eachStageOfInferencePerfIsARunDescribedByTheConfigBesideIt() {
    write(root, "stage_0_lifecycle_metrics.json", STAGE);
    write(
        root,
        "stage_1_lifecycle_metrics.json",
        STAGE.replace(json("'requested_rate':10"), json("'requested_rate':202,'concurrency':4")));
    write(root, "summary_lifecycle_metrics.json", STAGE.replace("202", "404"));
    write(root, "adapter_a_stage_0_lifecycle_metrics.json", STAGE.replace("202", "101"));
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
    write(root, "stage_0_lifecycle_metrics.json", STAGE);
    write(root, "config.yaml", "data: {" + data + "}");
    Published.Outcome run = Published.of(root).only();
    Map<String, String> fields = run.workload().fields();
    fields.putAll(run.description().labels());

    assertThat(fields.get(field)).isEqualTo(value);
  }

  @Test
  void guidellmsCapTokenLimitAndDelaysAreItsWorkAndTheRestIsContext() {
    String spec =
        "'config':{'spec':{'profile':{'kind':'poisson'},'backend':{'max_tokens':99,'target':'SECRET',"
            + "'extras':{'headers':{'a':'SECRET'},'body':{'user':'SECRET'}}},"
            + "'data':[{'kind':'synthetic_text','prompt_tokens':256,'turns':3,'delay':2.5,'tool_response_tokens':7}]}}";
    Published.Outcome run =
        only(guidellm(spec, "{'type_':'poisson','rate':5,'max_concurrency':16}"));

    assertThat(run.workload().concurrency()).isEqualTo(16);
    assertThat(run.description().labels())
        .containsEntry("workload.token_limit", "99")
        .containsEntry("workload.turns", "3 delay=2.5")
        .containsEntry("setting.data.tool_response_tokens", "7")
        .containsKey("setting.backend.extras.body")
        .hasSize(4);
    assertThat(Published.of(root).exposed()).doesNotContain(Samples.SECRET);
    assertThat(
            only(guidellm(spec, "{'type_':'poisson','rate':5,'max_concurrency':512}"))
                .workload()
                .concurrency())
        .isNull();
  }

  @Test
  void guidellm07NamesItsWorkUnderConfigSpec() {
    Published.Outcome run =
        only(
            guidellm(
                "'config':{'spec':{'backend':{'request_format':'/v1/completions'},'data':[{'kind':'synthetic_text','prompt_tokens':256,"
                    + "'output_tokens':64,'turns':1,'prefix_buckets':[{'prefix_count':4,'prefix_tokens':900}]}]}}",
                "{'type_':'trace','time_scale':0.5}"));

    assertThat(run.workload())
        .isEqualTo(
            new Workload(
                "m",
                "completions",
                null,
                Workload.Load.FIXED_SCHEDULE,
                null,
                null,
                256.0,
                64.0,
                null,
                "synthetic"));
    assertThat(run.description().labels())
        .isEqualTo(
            Map.of("workload.prefix", "count=4 length=900", "workload.trace", "slowdown=0.5"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          'args':{'data':['/SECRET/a.jsonl','org/b']} | a.jsonl+b
          'args':{'data':'https://u:SECRET@h/a.csv?k=SECRET'} | a.csv
          'args':{'data':['Tell me a SECRET.']} |
          'config':{'spec':{'data':[{'kind':'json_file','path':'/SECRET/a.jsonl'}]}} | a.jsonl
          'config':{'spec':{'data':[{'kind':'huggingface','source':'org/b'}]}} | b
          """)
  void guidellmsDataFilesNameItsDataSet(String spec, String dataset) {
    Published published =
        Published.of(write(root, "b.json", guidellm(spec, "{'type_':'synchronous'}")));

    assertThat(published.only().workload().dataset()).isEqualTo(dataset);
    assertThat(published.exposed()).doesNotContain(Samples.SECRET);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          'config':{'spec':{'profile':{'kind':'sweep','sweep_size':4}}} | 3/4
          'config':{'spec':{'backend':{'stream':true}}} | 3/10
          'args':{'profile':'sweep','rate':[4.0]} | 3/4
          'config':{'spec':{'profile':{'kind':'constant'}}} |
          'args':{'profile':'constant','rate':[4.87]} |
          """)
  void theRatesOfASweepAreKnownByTheirPosition(String spec, String position) {
    write(
        root,
        "b.json",
        guidellm(
            spec,
            "{'type_':'synchronous'}",
            "{'type_':'throughput'}",
            "{'type_':'constant','rate':4.87}"));

    assertThat(Published.of(root).runs())
        .hasSize(3)
        .allSatisfy(
            run ->
                assertThat(run.description().labels().get("workload.sweep_position"))
                    .isEqualTo(run.workload().requestRate() == null ? null : position));
  }

  @Test
  void disaggregatedSglangNamesItsModelAndGpusForEachWorker() {
    String worker = "{'model_path':'acme/m','tp_size':4,'dp_size':2,'api_key':'SECRET'";
    Published.Outcome run =
        only(
            SGLANG.replace(
                json("{'model_path':'acme/m'}"),
                json(
                    "{'prefill':["
                        + worker
                        + "}],'decode':["
                        + worker
                        + "},"
                        + worker
                        + ",'enable_dp_attention':true}]}")));

    assertThat(run.workload().model()).isEqualTo("acme/m");
    assertThat(run.description().labels())
        .isEqualTo(Map.of("prefill_gpus", "8", "decode_gpus", "12"));
  }

  @Test
  void whatSglangDidNotMeasureIsAbsent() {
    Published.Outcome streamed = only(SGLANG);
    Published.Outcome conversation = only(SGLANG.replace("5000", "0"));
    Published.Outcome whole = only(SGLANG.replace(":80,", ":773,").replace(":11,", ":0,"));

    assertThat(streamed.summary().requests().failed()).isNull();
    assertThat(streamed.summary().metrics().get("retokenized_length").avg()).isEqualTo(63);
    assertThat(streamed.summary().metrics().get("peak_in_flight").avg()).isEqualTo(9);
    assertThat(conversation.summary().metrics())
        .doesNotContainKeys("input_sequence_length", "input_token_throughput");
    assertThat(whole.workload().streaming()).isFalse();
    assertThat(whole.metric(Metric.TIME_TO_FIRST_TOKEN)).isNull();
  }

  @Test
  void undatedRunsKeepTheOrderOfTheirFile() throws IOException {
    Path file =
        write(
            root,
            "r.jsonl",
            SGLANG + "\n" + SGLANG.replace(":20,", ":30,") + "\n" + SGLANG.replace(":20,", ":10,"));
    Instant changed = Instant.parse("2026-03-01T12:00:00Z");
    Files.setLastModifiedTime(file, FileTime.from(changed));

    assertThat(Published.of(file).runs())
        .extracting(run -> run.description().time())
        .containsExactly(changed.minusSeconds(40), changed.minusSeconds(10), changed);
  }

  @Test
  void anEpochStampBeatsTheLocalDate() {
    assertThat(
            only(Samples.VLLM.replaceFirst(
                    "\\{", json("{'benchmark_start_time_unix':1772370000.0,")))
                .description()
                .time())
        .isEqualTo("2026-03-01T13:00:00Z");
  }

  @Test
  void aReplyWithoutATokenIsASuccessIfTheToolCountedIt() {
    String silent = Samples.VLLM.replace(json("['','SECRET','']"), json("['','','']"));

    assertThat(only(silent).requests().get(1).outcome()).isEqualTo(Request.Outcome.FAILED);
    Request empty =
        only(silent.replace(json("'completed':2"), json("'completed':3"))).requests().get(1);
    assertThat(empty.outcome()).isEqualTo(Request.Outcome.OK);
    assertThat(empty.outputSequenceLength()).isZero();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "event: error\\n: worker died",
        "data: {\\'error\\':{\\'message\\':\\'SECRET\\'}}",
        "data: {\\'object\\':\\'error\\'}",
        "data: {\\'choices\\':[{\\'text\\':\\'a\\',\\'finish_reason\\':\\'abort\\'}]}"
      })
  void aStreamThatEndsInAnErrorFailed(String ending) {
    assertThat(only(Samples.PERF_ANALYZER.replace("data: [DONE]", json(ending))).requests())
        .extracting(Request::outcome)
        .containsExactly(Request.Outcome.FAILED, Request.Outcome.EMPTY);
  }

  @Test
  void vllmsCopiesBesideItsResultsAreSkipped() {
    write(root, "a/run=0.json", Samples.VLLM);
    write(root, "a/summary.json", "[" + Samples.VLLM + "]");
    write(root, "a/run=0.pytorch.json", json("[{'metric':{'name':'mean_ttft_ms'}}]"));

    assertThat(Published.of(root).only().files()).hasSize(1);
    assertThat(Published.of(root.resolve("a/summary.json")).rejections().toString())
        .contains("run=N.json");
  }

  @Test
  void aCheckpointCountsOnlyIfItsRunLeftNothingElse() {
    String summary = Samples.aiperf(Samples.PHASES);
    write(
        root,
        "checkpoints/partial.json",
        summary.replace("101.0", "90.0").replaceFirst("\\{", json("{'checkpoint':true,")));

    assertThat(Published.of(root).only().summary().cancelled()).isTrue();
    write(root, "profile_export_aiperf.json", summary);
    assertThat(Published.of(root).only().summary().cancelled()).isFalse();
  }

  @Test
  void aiperfsOwnVerdictOnAScenarioIsPassedOn() {
    String metadata =
        json("{'metadata':{'submission_valid':false,'submission_invalid_reasons':['too_short']},");

    assertThat(
            only(Samples.aiperf(Samples.PHASES).replaceFirst("\\{", metadata))
                .finished()
                .findings())
        .singleElement()
        .satisfies(
            finding ->
                assertThat(finding.code() + finding.message())
                    .contains("submission_invalid", "too_short"));
  }

  @Test
  void oneStrayByteCostsADocumentNothing() {
    byte[] bytes = Samples.VLLM.replace("acme/m", "modèle").replace("note", "n?te").getBytes(UTF_8);
    bytes[new String(bytes, ISO_8859_1).indexOf('?')] = (byte) 0xFF;

    assertThat(Published.of(write(root, "r.json", bytes)).only().workload().model())
        .isEqualTo("modèle");
    assertThat(ToolDocument.read(bytes).account().settings().workload().model())
        .isEqualTo("modèle");
  }

  @ParameterizedTest
  @CsvSource({"COMMAND,false", "FLAG,true"})
  void aSummaryOverrulesAGuessedSettingButNotAGivenOne(Source.Kind kind, boolean kept) {
    Settings given =
        new Settings().offerLabels(Map.of("workload.users", "4"), new Source(kind, "x"));
    Path file = write(root, "r.json", Samples.VLLM);

    assertThat(
            Published.of(file, new FindOptions("lab", given, null, false))
                .only()
                .description()
                .labels()
                .containsKey("workload.users"))
        .isEqualTo(kept);
  }
}
