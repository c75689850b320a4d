package dev.benchstream.ingest.record;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.benchstream.ingest.Samples;
import dev.benchstream.schemas.event.Request;
import java.io.ByteArrayInputStream;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RecordBatchTest {
  private static RecordBatch read(String text) {
    byte[] bytes = Samples.json(text).getBytes(UTF_8);
    return RecordBatch.read(bytes, bytes.length);
  }

  private static Request request(String text) {
    RecordBatch batch = read(text);
    assertThat(batch.faults()).isEmpty();
    return batch.requests(batch.ids(null)).get(0);
  }

  @Test
  void keepsNanosecondsAndConvertsUnits() {
    Request request =
        request(
            "{'metadata':{'request_start_ns':'1772366400000000001'},'metrics':{'request_latency':{'unit':'sec','value':'0.25'},"
                + "'time_to_first_token':{'value':NaN,'unit':'ms'},'inter_chunk_latency':{'value':[1500000,null],'unit':'ns'},"
                + "'usage_prompt_cache_read_tokens':{'value':7,'unit':'tokens'}},'error':null}");
    assertThat(request.startNanos()).isEqualTo(Samples.START + 1);
    assertThat(request.endNanos()).isEqualTo(Samples.START + 250_000_001);
    assertThat(request.requestLatency()).isEqualTo(250);
    assertThat(request.timeToFirstToken()).isNull();
    assertThat(request.interChunkLatency().millis()).containsExactly(1.5f);
    assertThat(request.usagePromptCacheReadTokens()).isEqualTo(7);
  }

  @Test
  void readsTheLayoutOfOctober2025() {
    Request request =
        request(
            "{'metadata':{'timestamp_ns':5,'credit_phase':'warmup'},'metrics':{'ttft':{'value':3,'unit':'ms'}}}");
    assertThat(List.of(request.startNanos(), request.warmup(), request.timeToFirstToken()))
        .containsExactly(5L, true, 3.0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "{'code':503,'type':'Busy'}|FAILED|503",
        "{'type':'ClientPayloadError'}|FAILED|ClientPayloadError",
        "{'type':'your prompt was'}|FAILED|unknown",
        "'oops'|FAILED|unknown",
        "{'code':499,'type':'Client Closed Request'}|FAILED|499",
        "{'code':499,'type':'RequestCancellationError'}|CANCELLED|",
        "null|OK|"
      })
  void tellsFailuresFromIntendedCancellations(String error, Request.Outcome outcome, String name) {
    Request request =
        request("{'metadata':{'x_request_id':'a'},'metrics':{},'error':" + error + "}");
    assertThat(request.outcome()).isEqualTo(outcome);
    assertThat(request.error()).isEqualTo(name);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "100.0|'SECRET'|metrics.request_latency is not a number",
        "100.0,'unit':'ms'|1,'unit':'SECRET'|request_latency has a unit that cannot",
        "100.0|SECRET|not valid JSON near column",
        "'metrics'|'other'|it has no metrics",
        "1772366400000000000|-4|request_start_ns is not a number",
        "}}}|}}}{}|more than one JSON value"
      })
  void namesWhatIsWrongWithALineWithoutQuotingIt(String from, String to, String cause) {
    RecordBatch batch =
        read(
            Samples.line(1)
                + "\n"
                + Samples.line(0).replace(Samples.json(from), to)
                + Samples.line(2));
    assertThat(batch.records()).hasSize(2);
    assertThat(batch.faults())
        .singleElement()
        .satisfies(
            fault -> {
              assertThat(fault.line()).isEqualTo(3);
              assertThat(fault.reason()).contains(cause).doesNotContain(Samples.SECRET);
            });
  }

  @Test
  void linesOverTheLimitsAreRejectedAndTheirNeighboursKept() {
    String text =
        Samples.line(0)
            + "x".repeat(20 << 20)
            + "\n"
            + Samples.line(1).replace("10.5", "1,".repeat(3_000_000) + "1")
            + Samples.line(2).replace("0.45", "[".repeat(200))
            + Samples.line(3);
    List<RecordBatch> batches =
        new LineChunks(new ByteArrayInputStream(text.getBytes(UTF_8)))
            .stream().map(chunk -> chunk.read()).toList();
    assertThat(batches.stream().mapToInt(RecordBatch::lineCount).sum()).isEqualTo(5);
    assertThat(batches.stream().flatMap(batch -> batch.records().stream()).map(RecordLine::latency))
        .containsExactly(100.0, 103.0);
    assertThat(
            batches.stream()
                .flatMap(batch -> batch.faults().stream())
                .map(RecordBatch.Fault::reason))
        .satisfiesExactly(
            reason -> assertThat(reason).contains("8 MiB"),
            reason -> assertThat(reason).contains("200,000 chunks"),
            reason -> assertThat(reason).contains("nesting"));
  }
}
