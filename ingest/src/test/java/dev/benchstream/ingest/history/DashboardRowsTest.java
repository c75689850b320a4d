package dev.benchstream.ingest.history;

import static dev.benchstream.ingest.Samples.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.benchstream.ingest.Samples;
import dev.benchstream.schemas.event.Rejection;
import dev.benchstream.schemas.metric.Figure;
import java.io.ByteArrayInputStream;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DashboardRowsTest {
  private static final long NIGHT = 1_772_330_400_000L;

  private static String bench(String name, String unit, Object value) {
    return "{'name':'%s','unit':'%s','value':%s,'extra':'SECRET'}".formatted(name, unit, value);
  }

  private static String entry(long date, String tool, String... benches) {
    return "{'commit':{'author':{'name':'SECRET','email':'SECRET'},'id':'c1','message':'SECRET','timestamp':'2026-03-01T01:00:00Z',"
        + "'url':'https://example.com/o/r/commit/c1'},'date':%d,'tool':'%s','benches':[%s]}"
            .formatted(date, tool, String.join(",\n", benches));
  }

  private static String script(String suites) {
    return json(
        "/* saved */ window.BENCHMARK_DATA = {'lastUpdate':1,'repoUrl':'SECRET','entries':{"
            + suites
            + "}};");
  }

  private static HistoryRuns read(String text, String pattern) {
    HistoryRuns history = new HistoryRuns(HistoryOptions.of(Map.of(), pattern));
    history.read("data.js", () -> new ByteArrayInputStream(text.getBytes(UTF_8)));
    return history;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      m c=8 throughput (tok/s) | tok/s | customBiggerIsBetter | m c=8 | output_token_throughput | 2
      m/total_token_throughput | tokens/sec | customBiggerIsBetter | m | total_token_throughput | 2
      m throughput | req/s | customBiggerIsBetter | m | request_throughput | 2
      Median TTFT - m | s | customSmallerIsBetter | m | time_to_first_token.p50 | 2000
      m TTFT (ms) | ms | customBiggerIsBetter | m | time_to_first_token | 2
      m_p99_tpot_ms | ms | customSmallerIsBetter | m | inter_token_latency.p99 | 2
      m ITL p99.9 | ms | customSmallerIsBetter | m p99.9 | inter_token_latency | 2
      Qwen3-Max latency | us | customSmallerIsBetter | Qwen3-Max | request_latency | 0.002
      Mean E2EL | ms | customSmallerIsBetter | Nightly | request_latency | 2
      bench_fib | ns/iter | cargo | bench_fib | request_latency | 0.000002
      test_fib | iter/sec | pytest | test_fib | request_throughput | 2
      Fib.run | ops/ms | jmh | Fib.run | request_throughput | 2000
      m gsm8k | % | customBiggerIsBetter | m gsm8k | custom.score_percent | 2
      uptime | s | customBiggerIsBetter | uptime | custom.score_s | 2
      Fib - B/op | B/op | go | Fib - B/op | custom.cost_b_op | 2
      """)
  void theUnitNameAndToolSayWhatAChartShows(
      String name, String unit, String tool, String series, String figure, double value) {
    HistoryRuns history =
        read(script("'Nightly':[" + entry(NIGHT, tool, bench(name, unit, 2)) + "]"), null);

    assertThat(history.runs()).containsOnlyKeys(series);
    assertThat(history.runs().get(series).get(0).value(Figure.parse(figure)))
        .isCloseTo(value, within(value * 1e-9));
  }

  @Test
  void theChartsOfOneJobAreOneRunInItsSweep() {
    String suites =
        "'up':["
            + entry(
                NIGHT,
                "customBiggerIsBetter",
                bench("acme/m 8B 1024/128 c=8 throughput", "tok/s", 900))
            + "],'down':["
            + entry(
                NIGHT + 5000,
                "customSmallerIsBetter",
                bench("acme/m 8B 1024/128 c=8 TPOT", "ms", 9),
                bench("acme/m 8B 1024/128 c=8 ITL", "ms", 30),
                bench("startup", "s", 1))
            + "]";
    HistoryRuns history =
        read(script(suites), "{model} {input_tokens}/{output_tokens} c={concurrency}");

    assertThat(history.runs().get("acme/m 8B 1024/128 c=8"))
        .singleElement()
        .satisfies(
            run -> {
              assertThat(run.workload().fields())
                  .containsAllEntriesOf(
                      Map.of(
                          "model",
                          "acme/m 8B",
                          "input_tokens",
                          "1024",
                          "output_tokens",
                          "128",
                          "concurrency",
                          "8"));
              assertThat(run.metrics())
                  .containsOnlyKeys(
                      "output_token_throughput", "inter_token_latency", "inter_chunk_latency");
              assertThat(run.time()).isEqualTo("2026-03-01T02:00:00Z");
              assertThat(run.labels())
                  .containsEntry("commit", "c1")
                  .containsEntry("commit_time", "2026-03-01T01:00:00Z");
            });
    assertThat(history.notes()).singleElement().asString().contains("1 row, such as 'startup'");
    assertThat(history.runs().toString()).doesNotContain(Samples.SECRET);
  }

  @Test
  void suitesWithTheSameChartAreNotOneSeries() {
    String entry = entry(NIGHT, "customBiggerIsBetter", bench("m", "tok/s", 9));
    HistoryRuns history =
        read(script("'H100':[" + entry + "],'A100':[" + entry + "]"), "{gpu}: {model}");

    assertThat(history.runs()).containsOnlyKeys("H100: m", "A100: m");
    assertThat(history.runs().get("A100: m").get(0).labels()).containsEntry("gpu", "A100");
  }

  @Test
  void aPullRequestsEntryIsMarkedInTheJsonFormToo() {
    String text =
        script("'a':[" + entry(NIGHT, "go", bench("m", "ms", 9)) + "]")
            .replace("/commit/", "/pull/7/commits/");

    assertThat(read(text.substring(text.indexOf('{')), null).runs().get("m").get(0).labels())
        .isEqualTo(Map.of("commit", "c1", "pr", "7"));
  }

  @Test
  void faultsAreNamedByLineAndTheRestIsKept() {
    String good =
        entry(
            NIGHT,
            "new",
            bench("m", "ms", 9),
            bench("n", "ms", "'fast'"),
            bench("o", "ms", null),
            bench("p", "MB", 1));
    String text = script("'a':[" + good + ",\n{'benches':[]},\n" + good + "]");
    HistoryRuns history = read(text.substring(0, text.lastIndexOf("message")), null);

    assertThat(history.runs()).containsOnlyKeys("m");
    assertThat(history.rejected())
        .extracting(Rejection::toString)
        .containsExactly(
            "data.js:2: a bench needs a name, and a number as its value",
            "data.js:4: neither the unit 'MB' nor the tool 'new' tells whether more is better",
            "data.js:5: the entry has no date in milliseconds, such as 1769824800000",
            "data.js:6: the JSON ends early: it was cut short, or is still being written");
  }

  @ParameterizedTest
  @CsvSource({
    "{model} c={concurrency}, matches none of its series",
    "{a}*{b}*{c}*{d}*!, too many ways"
  })
  void aPatternThatFitsNothingImportsNothing(String pattern, String reason) {
    HistoryRuns history = read("series,time,goodput\n" + "m".repeat(99) + ",2026-01-01,1", pattern);

    assertThat(history.runs()).isEmpty();
    assertThat(history.rejected()).singleElement().asString().contains(reason);
  }
}
