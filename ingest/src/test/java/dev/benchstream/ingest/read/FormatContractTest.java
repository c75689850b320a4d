package dev.benchstream.ingest.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.benchstream.ingest.Samples;
import dev.benchstream.ingest.json.DocNode;
import dev.benchstream.ingest.json.LenientJson;
import dev.benchstream.ingest.read.aiperf.AiperfRunConfig;
import dev.benchstream.ingest.read.aiperf.NvidiaSummary;
import dev.benchstream.ingest.read.aiperf.NvidiaTable;
import dev.benchstream.ingest.read.format.Format;
import dev.benchstream.ingest.read.genaiperf.PerfAnalyzerExport;
import dev.benchstream.ingest.read.guidellm.GuidellmReport;
import dev.benchstream.ingest.read.inferenceperf.InferencePerfReport;
import dev.benchstream.ingest.read.trtllm.TrtllmBenchReport;
import dev.benchstream.ingest.read.vllm.ServingResult;
import dev.benchstream.schemas.text.Json;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What every format must do. A new one needs a sample here. */
class FormatContractTest {
  private static final Map<Class<?>, String> SAMPLES =
      Map.of(
          NvidiaSummary.class,
          Samples.aiperf(Samples.PHASES),
          NvidiaTable.class,
          Samples.json(
              "{'csv':[{'metric':'Request Throughput (per sec)','avg':2,'note':'SECRET'}]}"),
          PerfAnalyzerExport.class,
          Samples.PERF_ANALYZER,
          ServingResult.class,
          Samples.VLLM,
          GuidellmReport.class,
          Samples.GUIDELLM,
          TrtllmBenchReport.class,
          Samples.TRTLLM_BENCH,
          InferencePerfReport.class,
          Samples.INFERENCE_PERF_STAGE,
          AiperfRunConfig.class,
          Samples.RUN_CONFIG,
          HistoryRow.class,
          Samples.json(
              "{'history_row':{'id':'a','tool':'vllm','figures':[{'name':'custom.score.p50','value':2,'unit':'%'}]}}"));

  static List<Format> formats() {
    return Formats.ALL;
  }

  private static ObjectNode sample(Format format) throws IOException {
    return (ObjectNode) Json.MAPPER.readTree(SAMPLES.get(format.getClass()));
  }

  private static ToolDocument firstRun(Format format, ObjectNode document) {
    return new ToolDocument(format, format.split(Formats.allowList().filter(document)).get(0));
  }

  @ParameterizedTest
  @MethodSource("formats")
  void noOtherFormatClaimsItsDocuments(Format format) throws IOException {
    DocNode document = DocNode.root(Formats.allowList().filter(sample(format)));
    assertThat(Formats.ALL.stream().filter(any -> any.recognises(document)))
        .containsExactly(format);
  }

  @ParameterizedTest
  @MethodSource("formats")
  void whatIsSentHoldsNoSecretAndReadsTheSameInThePipeline(Format format) throws IOException {
    ObjectNode document = sample(format);
    document
        .findParents("unit")
        .forEach(block -> ((ObjectNode) block).put("header", Samples.SECRET));
    document
        .put("api_key", Samples.SECRET)
        .putObject("future")
        .put("token", Samples.SECRET)
        .put("avg", Samples.SECRET);
    ToolDocument sent = firstRun(format, document);
    byte[] bytes = LenientJson.bytes(sent.json());
    assertThat(new String(bytes, UTF_8)).doesNotContain(Samples.SECRET);
    assertThat(ToolDocument.read(bytes).account())
        .usingRecursiveComparison()
        .isEqualTo(sent.account());
  }

  @ParameterizedTest
  @MethodSource("formats")
  void quotedNumbersAndReorderedKeysChangeNothing(Format format) throws IOException {
    String sorted = Json.write(Json.MAPPER.convertValue(sample(format), Map.class));
    ObjectNode saved =
        (ObjectNode)
            Json.MAPPER.readTree(sorted.replaceAll("(?<=[a-z0-9_]\":)([\\d.]+)(?=[,}])", "\"$1\""));
    assertThat(firstRun(format, saved).account())
        .usingRecursiveComparison()
        .isEqualTo(firstRun(format, sample(format)).account());
  }
}
