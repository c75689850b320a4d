package dev.benchstream.ingest.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import dev.benchstream.ingest.Published;
import dev.benchstream.ingest.Samples;
import dev.benchstream.schemas.event.Rejection;
import dev.benchstream.schemas.event.Request;
import dev.benchstream.schemas.metric.Distribution;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.run.RequestCounts;
import dev.benchstream.schemas.run.Source;
import dev.benchstream.schemas.run.Summary;
import dev.benchstream.schemas.run.Workload;
import dev.benchstream.schemas.text.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OtherFormatsTest {
  @TempDir Path folder;

  private Published publish(String name, String text) {
    return Published.of(Published.write(folder, name, text));
  }

  @Test
  void perfAnalyzerCountsOnlyReadsWithContent() {
    Published.Outcome run = publish("x.json", Samples.PERF_ANALYZER).only();
    assertThat(run.description().tool()).isEqualTo("genai-perf");
    assertThat(run.workload())
        .extracting(Workload::model, Workload::concurrency, Workload::streaming)
        .containsExactly("acme/m", 8, true);
    assertThat(run.requests())
        .extracting(
            Request::outcome,
            Request::timeToFirstToken,
            Request::timeToSecondToken,
            Request::requestLatency,
            Request::outputSequenceLength)
        .containsExactly(
            tuple(Request.Outcome.OK, 10.0, 20.0, 30.0, null),
            tuple(Request.Outcome.EMPTY, null, null, null, null));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "response|{'choices':[{'message':{'content':'a'}}]}|OK",
        "response|{'choices':[{'message':{'content':''}}]}|EMPTY",
        "response|{'data':[{'embedding':[1]}]}|OK",
        "response|{'error':{'data':1}}|FAILED",
        "text_output|a|OK",
        "text_output|``|EMPTY"
      })
  void perfAnalyzerRepliesInOnePieceHaveNoTimeToFirstToken(
      String output, String reply, Request.Outcome outcome) {
    String export =
        "{'experiments':[{'experiment':{'mode':'request_rate','value':2},'requests':[{'timestamp':5,'response_timestamps':[9],'response_outputs':[";
    Published.Outcome run =
        publish(
                "x.json",
                Samples.json(export) + Json.write(Map.of(output, Samples.json(reply))) + "]}]}]}")
            .only();
    assertThat(run.requests())
        .extracting(Request::outcome, Request::timeToFirstToken)
        .containsExactly(tuple(outcome, null));
    assertThat(run.workload().requestRate()).isEqualTo(2);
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

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void guidellmHasARunForEachLoadAndNoRecordsFromASample(boolean yaml) throws IOException {
    String text =
        yaml
            ? new com.fasterxml.jackson.dataformat.yaml.YAMLMapper()
                .writeValueAsString(Json.MAPPER.readTree(Samples.GUIDELLM))
            : Samples.GUIDELLM;
    List<Published.Outcome> runs = publish(yaml ? "b.yaml" : "b.json", text).runs();
    assertThat(runs)
        .extracting(
            run -> run.workload().concurrency(),
            run -> run.workload().requestRate(),
            run -> run.requests().size(),
            run -> run.summary().requests())
        .containsExactlyInAnyOrder(
            tuple(4, null, 2, new RequestCounts(1L, 0L, 1L, null)),
            tuple(null, 2.5, 0, new RequestCounts(9L, 0L, 1L, null)));
    assertThat(runs)
        .allSatisfy(
            run -> {
              assertThat(run.workload().inputTokens()).isEqualTo(256);
              assertThat(run.metric(Metric.REQUEST_LATENCY).p5()).isEqualTo(250);
              assertThat(run.metric(Metric.INTER_TOKEN_LATENCY).avg()).isEqualTo(4);
            });
  }

  @Test
  void aiperfsCsvGivesRoundedFiguresWithoutItsTelemetry() {
    Published.Outcome run = publish("x.csv", Samples.AIPERF_CSV).only();
    assertThat(run.summary().rounded()).isTrue();
    assertThat(run.summary().requests()).isEqualTo(new RequestCounts(3L, 0L, 0L, null));
    assertThat(run.metric(Metric.REQUEST_LATENCY).avg()).isEqualTo(101);
    assertThat(run.findings()).containsExactly("unknown_model", "unknown_load");
  }

  @Test
  void genaiPerfsOldCsvHasNanosecondsAndThousandsSeparators() {
    Published.Outcome run = publish("x.csv", Samples.GENAI_CSV).only();
    assertThat(run.metric(Metric.REQUEST_LATENCY))
        .extracting(Distribution::avg, Distribution::max)
        .containsExactly(2.5, null);
    assertThat(run.metric(Metric.OUTPUT_TOKEN_THROUGHPUT).avg()).isEqualTo(1623.19);
    assertThat(run.metric(Metric.OUTPUT_SEQUENCE_LENGTH).avg()).isEqualTo(57);
    assertThat(run.summary().requests()).isEqualTo(RequestCounts.UNKNOWN);
  }

  @Test
  void aCsvSavedByASpreadsheetIsTheSameRun() {
    String saved =
        "Nightly results;;\n\n"
            + Samples.AIPERF_CSV.replace(',', ';').replace('.', ',').toUpperCase(Locale.ROOT);
    assertThat(publish("y.csv", saved).only().summary())
        .isEqualTo(publish("x.csv", Samples.AIPERF_CSV).only().summary());
  }

  @Test
  void theAnalyzeReportHasARunInEachRow() {
    assertThat(publish("x.csv", Samples.ANALYZE_CSV).runs())
        .extracting(
            run -> run.workload().model(),
            run -> run.workload().concurrency(),
            run -> run.metric(Metric.REQUEST_LATENCY).p99())
        .containsExactlyInAnyOrder(tuple("m", 4, 300.5), tuple("m", 8, 400.5));
  }
}
