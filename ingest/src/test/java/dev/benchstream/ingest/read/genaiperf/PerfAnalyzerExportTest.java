package dev.benchstream.ingest.read.genaiperf;

import static dev.benchstream.ingest.Published.write;
import static dev.benchstream.ingest.Samples.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.benchstream.ingest.Published;
import dev.benchstream.ingest.Samples;
import dev.benchstream.schemas.event.Request;
import dev.benchstream.schemas.run.Workload;
import dev.benchstream.schemas.text.Json;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PerfAnalyzerExportTest {
  @TempDir Path root;

  private Published.Outcome only(String text) {
    return Published.of(write(root, "result.json", text)).only();
  }

  private Published publish(String name, String text) {
    return Published.of(write(root, name, text));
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
}
