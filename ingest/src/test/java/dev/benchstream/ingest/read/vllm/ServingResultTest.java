package dev.benchstream.ingest.read.vllm;

import static dev.benchstream.ingest.Published.write;
import static dev.benchstream.ingest.Samples.json;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import dev.benchstream.ingest.Published;
import dev.benchstream.ingest.Samples;
import dev.benchstream.ingest.find.FindOptions;
import dev.benchstream.ingest.identity.Settings;
import dev.benchstream.ingest.read.ToolDocument;
import dev.benchstream.schemas.event.Rejection;
import dev.benchstream.schemas.event.Request;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.run.Ids;
import dev.benchstream.schemas.run.RequestCounts;
import dev.benchstream.schemas.run.Source;
import dev.benchstream.schemas.run.Summary;
import dev.benchstream.schemas.run.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ServingResultTest {
  @TempDir Path root;

  private Published.Outcome only(String text) {
    return Published.of(write(root, "result.json", text)).only();
  }

  private Published publish(String name, String text) {
    return Published.of(write(root, name, text));
  }

  private static final String SGLANG =
      json(
          "{'backend':'sglang','dataset_name':'sharegpt','request_rate':Infinity,'max_concurrency':8,'server_info':{'model_path':'acme/m'},"
              + "'duration':20,'completed':100,'total_input_tokens':5000,'total_output_tokens':6400,'total_output_tokens_retokenized':6300,"
              + "'input_throughput':250,'mean_e2e_latency_ms':773,'mean_ttft_ms':80,'mean_itl_ms':11,'max_concurrent_requests':9}");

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

  @Test
  void vllmsNamesAreMappedByMeaning() {
    Published.Outcome run = publish("x.json", Samples.VLLM).only();
    assertThat(run.metric(Metric.INTER_TOKEN_LATENCY).avg()).isEqualTo(15);
    assertThat(run.metric(Metric.INTER_CHUNK_LATENCY).p99()).isEqualTo(20);
    assertThat(run.summary().requests()).isEqualTo(new RequestCounts(2L, 1L, null, null));
    assertThat(run.description().time()).isEqualTo("2026-03-01T12:00:00Z");
    assertThat(run.workload())
        .extracting(Workload::endpointType, Workload::load, Workload::concurrency)
        .containsExactly("chat", Workload.Load.CONCURRENCY, 2);
    assertThat(run.requests())
        .extracting(Request::outcome, Request::timeToFirstToken, Request::startNanos)
        .containsExactly(
            tuple(Request.Outcome.OK, 100.0, null),
            tuple(Request.Outcome.FAILED, null, null),
            tuple(Request.Outcome.OK, 200.0, null));
    assertThat(run.requests().get(2).interTokenLatency()).isCloseTo(20, within(1e-9));
  }

  @Test
  void vllmsListsGiveNoFigureThatItsSummaryContradicts() {
    assertThat(
            publish(
                    "x.json",
                    Samples.VLLM.replace("\"mean_tpot_ms\":15.0", "\"mean_tpot_ms\":15.5"))
                .only()
                .requests())
        .extracting(Request::interTokenLatency)
        .containsOnlyNulls();
  }

  @Test
  void aFailedVllmRunHasNoZeroStatistics() {
    Summary summary =
        publish(
                "x.json",
                Samples.json(
                    "{'model_id':'m','num_prompts':4,'completed':0,'mean_ttft_ms':0,'output_throughput':0.0}"))
            .only()
            .summary();
    assertThat(summary.metrics()).isEmpty();
    assertThat(summary.requests()).isEqualTo(new RequestCounts(0L, 4L, null, null));
  }

  @Test
  void tensorRtLlmIsToldApartFromVllm() {
    Published.Outcome run =
        publish(
                "x.json",
                Samples.VLLM.replace(
                    "\"note\"",
                    Samples.json(
                        "'user_throughput':5,'request_goodput:':0.1,'e2els':[0.12,0,0.24],'note'")))
            .only();
    assertThat(run.description().tool()).isEqualTo("trtllm");
    assertThat(run.metric(Metric.GOODPUT).avg()).isEqualTo(0.1);
    assertThat(run.requests())
        .extracting(Request::requestLatency)
        .containsExactly(120.0, null, 240.0);
  }

  @Test
  void sglangsMeasuredConcurrencyIsNotItsLoad() {
    Published.Outcome run = publish("x.jsonl", Samples.SGLANG).only();
    assertThat(run.workload())
        .isEqualTo(
            new Workload(
                "acme/m",
                "completions",
                true,
                Workload.Load.UNLIMITED,
                null,
                null,
                384.0,
                96.0,
                "range ratio 0.5",
                "synthetic"));
    assertThat(run.metric(Metric.TIME_TO_FIRST_TOKEN).std()).isNull();
    assertThat(run.description().sources().get("time").kind()).isEqualTo(Source.Kind.FILE_TIME);
  }

  @Test
  void appendedRunsSurviveABadLineBetweenThem() {
    Published published =
        publish(
            "x.jsonl",
            Samples.VLLM
                + "\n"
                + Samples.VLLM.substring(0, 90)
                + "\n\n"
                + Samples.VLLM.replace("120010", "130010")
                + "\nSECRET\n"
                + Samples.SGLANG);
    assertThat(published.runs())
        .extracting(run -> run.requests().size())
        .containsExactlyInAnyOrder(3, 3, 0);
    assertThat(published.rejections()).extracting(Rejection::line).containsExactly(2L, 5L);
  }

  @Test
  void vllmsMetadataIsContextAndItsUnknownResultsAreNot() {
    String more =
        json(
            "{'tp':'4','eager':true,'my_api_key':'SECRET','rtfx':0.5,'p99.9_ttft_ms':7,'new':[1],");
    Published published = publish("x.json", Samples.VLLM.replaceFirst("\\{", more));

    assertThat(published.only().description().labels())
        .containsOnlyKeys("setting.tp", "setting.eager", "setting.note")
        .containsEntry("setting.tp", "4")
        .containsEntry("setting.note", "#" + Ids.of(Samples.SECRET));
    assertThat(published.exposed()).doesNotContain(Samples.SECRET);
  }

  @Test
  void aResultInQuotesIsNoSetting() {
    String quoted =
        Samples.VLLM.replace(json("'duration':10.0"), json("'rtfx':'0.5','duration':'10.0'"));

    assertThat(only(quoted).description().labels()).containsOnlyKeys("setting.note");
  }

  @ParameterizedTest
  @ValueSource(strings = {"%s", "{'decode':[%s]}"})
  void sglangsServerSettingsAreContextButNotWhatItMeasured(String layout) {
    String server =
        "{'model_path':'acme/m','page_size':16,'template':'SECRET','enable_lora':false,'admin_api_key':'SECRET',"
            + "'random_seed':7,'max_total_num_tokens':99,'internal_states':[{'last_gen_throughput':5}]}";
    Published published =
        publish(
            "x.json",
            SGLANG.replace(json("{'model_path':'acme/m'}"), json(layout.formatted(server))));

    assertThat(published.only().description().labels())
        .isEqualTo(
            Map.of(
                "setting.server_info.page_size",
                "16",
                "setting.server_info.template",
                "#" + Ids.of(Samples.SECRET)));
    assertThat(published.exposed()).doesNotContain(Samples.SECRET);
  }
}
