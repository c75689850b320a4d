package dev.benchstream.analyze.judge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchstream.schemas.TestRuns;
import dev.benchstream.schemas.problem.Incident;
import dev.benchstream.schemas.text.Json;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FiguresTest {
  private final Bench bench = new Bench();

  private static UnaryOperator<TestRuns> latencies(
      double firstToken, double tail, double betweenTokens) {
    return run ->
        run.figure("time_to_first_token.p50", firstToken)
            .figure("time_to_first_token.p99", tail)
            .figure("inter_token_latency.p50", betweenTokens);
  }

  @ParameterizedTest
  @CsvSource({"120,300,10,PREFILL", "80,200,12,DECODE", "80,400,10,TAIL", "96,240,12,OVERALL"})
  void theShapeNamesThePartThatGotWorse(
      double firstToken, double tail, double betweenTokens, Incident.Shape shape) {
    bench
        .steady(15, 1000, latencies(80, 200, 10))
        .steady(5, 1000, latencies(firstToken, tail, betweenTokens));
    assertThat(bench.incident().shape()).isEqualTo(shape);
    assertThat(bench.told()).isEqualTo("opened");
  }

  @Test
  void aGainInOneFigureDoesNotHideALossInAnother() {
    bench.steady(20, 1000, latencies(80, 200, 10)).steady(8, 975, latencies(20, 50, 10));
    assertThat(bench.incident().summary()).startsWith("output throughput is 2.");
  }

  @Test
  void anErraticLossIsConfirmedToo() {
    bench.steady(20, 1000);
    DoubleStream.of(700, 850, 560, 780, 640).forEach(throughput -> bench.steady(1, throughput));
    assertThat(bench.told()).isEqualTo("opened");
  }

  @Test
  void figuresMayComeAndGo() {
    bench.steady(8, 1000, run -> run.figure("request_latency", 400));
    bench
        .steady(
            4, 1000, run -> run.figure("request_latency", 500).figure("request_latency.p50", 480))
        .steady(5, 1000);
    assertThat(bench.incident().summary()).startsWith("latency is 25.0% worse");
    assertThat(bench.told()).isEqualTo("opened");
    assertThat(bench.steady(4, 1000, run -> run.figure("request_latency", 400)).told())
        .isEqualTo("opened resolved");
  }

  @Test
  void aSeriesWithNoUsualFigureIsJudgedOnWhatItHas() {
    IntStream.range(0, 14)
        .forEach(
            day ->
                bench.add(
                    TestRuns.run("r" + day)
                        .day(day)
                        .figure("inter_chunk_latency.p50", day < 10 ? 10 : 13)));
    assertThat(bench.incident().summary()).startsWith("inter-chunk latency p50 is 30.0% worse");
  }

  @Test
  void impossibleValuesAreUnknownButNoThroughputIsALoss() {
    bench.steady(10, 1000).steady(3, -1, run -> run.figure("request_latency", 0)).steady(3, 0);
    assertThat(bench.words(10))
        .startsWith("no_baseline no_baseline no_baseline suspect")
        .endsWith("regression");
    assertThat(bench.incident().severityPercent()).isEqualTo(100);
    bench.accept(bench.seen());
    assertThat(
            Json.write(List.of(bench.steady(2, 0).last(), bench.steady(1, 5).last(), bench.status)))
        .doesNotContain("NaN", "Infinity");
  }

  @Test
  void runsWithoutALoadAreNeverJudged() {
    bench
        .steady(10, 1000, run -> run.concurrency(null))
        .steady(4, 500, run -> run.concurrency(null));
    assertThat(bench.words(0).split(" ")).containsOnly("no_baseline");
    assertThat(bench.last().reason()).contains("load is unknown", "--concurrency");
    assertThat(bench.events).isEmpty();
  }
}
