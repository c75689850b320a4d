package dev.benchstream.analyze.compare;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchstream.analyze.policy.Policies;
import dev.benchstream.analyze.policy.Policy;
import dev.benchstream.schemas.TestRuns;
import dev.benchstream.schemas.run.Finding;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.verdict.Ruling;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CompareTest {
  private static final Compare COMPARE = new Compare(Policy.DEFAULT, Set.of());

  private int serial;

  private TestRuns run(double throughput) {
    return TestRuns.run("r" + serial).day(serial++).throughput(throughput);
  }

  private List<Run> runs(String throughputs) {
    return Arrays.stream(throughputs.split(" "))
        .map(value -> run(Double.parseDouble(value)).build())
        .toList();
  }

  private static ComparisonReport.Point point(TestRuns baseline, TestRuns candidate) {
    return COMPARE.judge(List.of(baseline.build()), List.of(candidate.build())).points().get(0);
  }

  @ParameterizedTest
  @CsvSource({
    "1000,970,PASS",
    "1000,920,SUSPECT",
    "1000,850,REGRESSION",
    "1000,1200,IMPROVED",
    "1000 1002 998,930 933 928,REGRESSION",
    "1000 1100 900,930 1010 850,PASS",
    "1000 1002 998,1001 400 999,PASS",
    "1000 1002 500,850 852 848,REGRESSION"
  })
  void repeatsSharpenOrSoftenTheAnswer(String baseline, String candidate, Ruling ruling) {
    assertThat(COMPARE.judge(runs(baseline), runs(candidate)).verdict()).isEqualTo(ruling);
  }

  @Test
  void whatRealRepeatsDifferByPasses() {
    assertThat(
            point(
                    run(1000)
                        .figure("time_to_first_token.p50", 100)
                        .figure("time_to_first_token.p99", 200)
                        .figure("request_latency.p50", 1000),
                    run(985)
                        .figure("time_to_first_token.p50", 119)
                        .figure("time_to_first_token.p99", 234)
                        .figure("request_latency.p50", 1050))
                .verdict())
        .isEqualTo(Ruling.PASS);
  }

  @Test
  void aSuspectSaysHowManyRunsWouldSettleIt() {
    assertThat(point(run(1000), run(920)).moreRuns()).isEqualTo(1);
    assertThat(COMPARE.judge(runs("1000 1000"), runs("920 920")).verdict())
        .isEqualTo(Ruling.REGRESSION);
  }

  @Test
  void aSweepIsMatchedPointByPoint() {
    ComparisonReport report =
        COMPARE.judge(
            List.of(
                run(100).concurrency(1).build(),
                run(700).build(),
                run(4000).concurrency(64).build()),
            List.of(
                run(9000).concurrency(256).build(),
                run(500).build(),
                run(4000).concurrency(64).build()));
    assertThat(report.points())
        .extracting(ComparisonReport.Point::verdict)
        .containsExactly(Ruling.REGRESSION, Ruling.PASS, Ruling.NO_BASELINE);
    assertThat(report.points().get(2).reason()).contains("concurrency: 64 -> 256");
    assertThat(report.notes()).singleElement().asString().contains("concurrency 1,");
    assertThat(report.verdict()).isEqualTo(Ruling.REGRESSION);
  }

  private List<Run> sweep(IntToDoubleFunction throughput) {
    return IntStream.rangeClosed(1, 10)
        .mapToObj(load -> run(throughput.applyAsDouble(load)).concurrency(load).build())
        .toList();
  }

  @Test
  void aSweepsPointsArePooled() {
    assertThat(point(run(1000), run(900)).verdict()).isEqualTo(Ruling.SUSPECT);
    assertThat(COMPARE.judge(sweep(load -> 1000), sweep(load -> 900)).verdict())
        .isEqualTo(Ruling.REGRESSION);
    assertThat(point(run(1000), run(940)).verdict()).isEqualTo(Ruling.SUSPECT);
    assertThat(COMPARE.judge(sweep(load -> 1000), sweep(load -> load == 3 ? 940 : 1000)).verdict())
        .isEqualTo(Ruling.PASS);
  }

  @Test
  void longerPromptsAreNoRegression() {
    ComparisonReport.Point point =
        point(
            run(1000).figure("input_sequence_length", 1000),
            run(500).figure("input_sequence_length", 4000));
    assertThat(point.verdict()).isEqualTo(Ruling.NO_BASELINE);
    assertThat(point.reason()).contains("the work was not the same");
  }

  @Test
  void differentHardwareIsComparedOnlyOnRequest() {
    List<Run> before = List.of(run(1000).label("gpu", "H100").build());
    List<Run> after = List.of(run(1400).label("gpu", "H200").build());
    assertThat(COMPARE.judge(before, after).verdict()).isEqualTo(Ruling.NO_BASELINE);
    assertThat(new Compare(Policy.DEFAULT, Set.of("gpu")).judge(before, after).verdict())
        .isEqualTo(Ruling.IMPROVED);
  }

  @Test
  void whatCannotBeComparedNeverPasses() {
    assertThat(point(run(1000).finding(Finding.TRUNCATED), run(1000)).reason())
        .contains("no sound run", "truncated");
    assertThat(point(run(1000), run(1000).finding(Finding.SHORT_OUTPUTS)).verdict())
        .isEqualTo(Ruling.INVALID);
    assertThat(
            point(run(1000), TestRuns.run("x").requests(100, 0).figure("request_latency", 5))
                .verdict())
        .isEqualTo(Ruling.NO_BASELINE);
    assertThat(point(run(1000).model(null), run(1000).model(null)).verdict())
        .isEqualTo(Ruling.NO_BASELINE);
    assertThat(
            point(
                    run(1000).figure("output_sequence_length", 1023),
                    run(1400).figure("output_sequence_length", 300))
                .verdict())
        .isEqualTo(Ruling.NO_BASELINE);
    assertThat(
            COMPARE
                .judge(
                    runs("1000"),
                    List.of(run(1000).build(), run(1000).finding(Finding.CANCELLED).build()))
                .verdict())
        .isEqualTo(Ruling.INCOMPLETE);
    assertThat(COMPARE.judge(runs("1000"), List.of()).verdict()).isEqualTo(Ruling.NO_BASELINE);
  }

  @Test
  void errorsAndSlosComeBeforeSpeed() {
    assertThat(point(run(1000).requests(100, 0), run(2000).requests(90, 10)).verdict())
        .isEqualTo(Ruling.REGRESSION);
    assertThat(point(run(1000).requests(90, 10), run(1000).requests(89, 11)).verdict())
        .isEqualTo(Ruling.PASS);
    assertThat(
            new Compare(Policies.of("slos: [output_token_throughput>1500]"), Set.of())
                .judge(runs("1000"), runs("1400"))
                .verdict())
        .isEqualTo(Ruling.REGRESSION);
  }

  @Test
  void acrossToolsAReasoningModelIsJudgedOnlyOnWhatTheyMeasureAlike() {
    TestRuns old =
        run(1000)
            .tool("genai-perf")
            .figure("time_to_first_token.p50", 178)
            .figure("request_latency.p50", 900);
    TestRuns migrated =
        run(1300)
            .figure("time_to_first_token.p50", 100)
            .figure("time_to_first_output_token.p50", 180)
            .figure("request_latency.p50", 905);
    assertThat(point(old, migrated).notCompared()).isEmpty();
    ComparisonReport.Point point = point(old, migrated.figure("reasoning_token_count", 8));
    assertThat(point.verdict()).isEqualTo(Ruling.PASS);
    assertThat(point.comparisons())
        .extracting(c -> c.metric() + " " + c.baseline())
        .containsExactly("request_latency.p50 900.0", "time_to_first_output_token.p50 178.0");
    assertThat(point.notCompared())
        .hasToString("[output_token_throughput, time_to_first_token.p50]");
  }
}
