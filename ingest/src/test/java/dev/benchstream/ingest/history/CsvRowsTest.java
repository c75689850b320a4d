package dev.benchstream.ingest.history;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.benchstream.schemas.event.Rejection;
import dev.benchstream.schemas.metric.Figure;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.metric.Stat;
import dev.benchstream.schemas.run.Run;
import java.io.ByteArrayInputStream;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CsvRowsTest {
  private static HistoryRuns read(String text, Map<String, String> renames) {
    HistoryRuns history = new HistoryRuns(HistoryOptions.of(renames, null));
    history.read("h.csv", () -> new ByteArrayInputStream(text.replace('~', '\n').getBytes(UTF_8)));
    return history;
  }

  private static HistoryRuns read(String text) {
    return read(text, Map.of());
  }

  @Test
  void aSpreadsheetsCopyGivesTheSameFigures() {
    HistoryRuns history =
        read(
            """
        Nightly results;;;
        Series;Date;Output Token Throughput;Time To First Token p99 (s);Request Error Rate;Commit;cluster
        a;02.01.2026;1.234,5;0,25;2 %;007;east
        ;;;;
        a;03.01.2026;n/a;0,5
        """);
    assertThat(history.rejected()).isEmpty();
    Run first = history.runs().get("a").get(0);
    assertThat(
            Stream.of("output_token_throughput", "time_to_first_token.p99", "request_error_rate")
                .map(name -> first.value(Figure.parse(name))))
        .containsExactly(1234.5, 250.0, 2.0);
    assertThat(first.labels()).isEqualTo(Map.of("commit", "007"));
    assertThat(first.cluster()).isEqualTo("east");
    assertThat(history.runs().get("a").get(1).metrics()).containsOnlyKeys("time_to_first_token");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2026-01-31T14:00:00Z",
        "2026-01-31 14:00",
        "2026-01-31T15:00:00.000+01:00",
        "2026-01-31 09:00:00 -0500",
        "2026/1/31 14:00:00 UTC",
        "31/01/2026 14:00",
        "1/31/26 2:00 PM",
        "31-Jan-2026 14:00",
        "January 31, 2026 2:00:00 pm",
        "Sat, 31 Jan 2026 14:00:00 GMT",
        "1769868000",
        "1769868000.0",
        "1769868000000",
        "1769868000000000000",
        "46053.5833333"
      })
  void aTimeMayBeWrittenInManyWays(String time) {
    HistoryRuns history = read("series,time,goodput~a,\"" + time + "\",1");
    assertThat(history.rejected()).isEmpty();
    assertThat(history.runs().get("a").get(0).time()).isEqualTo("2026-01-31T14:00:00Z");
  }

  @Test
  void dayOrMonthFirstIsLearnedAndNeverGuessed() {
    assertThat(
            read("series,time,goodput~a,01/02/2026,1~a,13/02/2026,1").runs().get("a").get(0).time())
        .isEqualTo("2026-02-01T00:00:00Z");
    assertThat(read("series,time,goodput~a,01/02/2026,1").rejected())
        .singleElement()
        .asString()
        .contains("h.csv:2: '01/02/2026' could have the day or the month first");
  }

  @Test
  void aBadRowIsNamedAndTheRestAreKeptInFileOrder() {
    HistoryRuns history =
        read(
            "series,time,goodput~a,5,1~a,2026-02-30,1~a,6,fast~,7,1~a,8,1,2~series,time,goodput~a,5,2~a,soon,1~a,\"9,1");
    assertThat(history.rejected())
        .extracting(Rejection::toString)
        .startsWith(
            "h.csv:3: '2026-02-30' is not a possible time",
            "h.csv:4: goodput: 'fast' is not a number",
            "h.csv:5: the series is empty",
            "h.csv:6: the row has 4 cells, but the header has 3")
        .hasSize(6);
    assertThat(
            history.runs().get("a").stream()
                .sorted(Run.BY_TIME)
                .map(run -> run.value(Figure.parse("goodput"))))
        .containsExactly(1.0, 2.0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "name,time,goodput|no column is named series",
            "series,when,goodput|no column is named time",
        "series,time,speed|no column is named like a metric",
            "series,time,goodput,goodput.avg|two columns hold",
        "series,time,request_latency.p98|names no known statistic",
            "series,time,goodput (ms)|goodput is measured in requests/sec"
      })
  void aFaultInTheHeaderSaysWhatToDo(String header, String reason) {
    assertThat(read(header + "~a,1,1").rejected())
        .singleElement()
        .asString()
        .startsWith("h.csv:1: ")
        .contains(reason);
  }

  @Test
  void columnsCanBeRenamed() {
    String text = "series,Epoch MS,tpot_ms~a,1769868000000,10";
    assertThat(
            read(text, Map.of("epoch ms", "time", "tpot_ms", "inter_token_latency.p50"))
                .runs()
                .get("a")
                .get(0)
                .value(Metric.INTER_TOKEN_LATENCY, Stat.P50))
        .isEqualTo(10);
    assertThat(read(text, Map.of("tpot", "goodput")).rejected())
        .singleElement()
        .asString()
        .contains("no column 'tpot' to rename");
  }
}
