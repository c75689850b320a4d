package dev.benchstream.analyze.judge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.benchstream.analyze.backtest.Backtest;
import dev.benchstream.analyze.policy.Policy;
import dev.benchstream.schemas.TestRuns;
import dev.benchstream.schemas.decision.Decision;
import dev.benchstream.schemas.metric.Figure;
import dev.benchstream.schemas.problem.Incident;
import dev.benchstream.schemas.run.Finding;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.run.Selector;
import dev.benchstream.schemas.verdict.Difference;
import dev.benchstream.schemas.verdict.Ruling;
import dev.benchstream.schemas.verdict.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** Ways in which real performance tests have gone wrong, each as a small case. */
class FieldReportsTest {
  private final Bench bench = new Bench();

  @Test
  void sheddingLoadIsARegressionOnItsFirstRunAndNoGain() {
    bench.steady(6, 1000, run -> run.requests(100, 0).figure("request_latency.p50", 200));
    bench.steady(4, 2000, run -> run.requests(90, 10).figure("request_latency.p50", 100));
    assertThat(bench.words(6)).isEqualTo("regression regression regression regression");
    assertThat(bench.last().reason())
        .startsWith("Error rate is 10%, worse than the limit of 1% (baseline 0%).");
    assertThat(bench.incident().shape()).isEqualTo(Incident.Shape.ERRORS);
    assertThat(bench.incident().confirmedBy().run()).isEqualTo("r6");
    assertThat(bench.steady(1, 1000).last().baselineRuns()).endsWith("r5");
  }

  @Test
  void aTuningKnobStaysInTheSeriesAndANewLoadDoesNot() {
    bench.steady(6, 1000, run -> run.concurrency(64).label("max_batch_size", "256"));
    bench.steady(4, 900, run -> run.concurrency(64).label("max_batch_size", "128"));
    assertThat(bench.words(6)).startsWith("suspect").endsWith("regression");
    assertThat(bench.incident().severityPercent()).isCloseTo(10, within(0.4));
    assertThat(bench.incident().changes()).contains(new Difference("max_batch_size", "256", "128"));

    List<Run> all = new ArrayList<>(bench.runs);
    all.add(bench.next(2400).concurrency(256).build());
    assertThat(Backtest.of(all, Policy.DEFAULT).series())
        .extracting(Backtest.Outcome::verdicts)
        .hasSize(2)
        .endsWith(Map.of("no_baseline", 1L));
  }

  @Test
  void shortRepliesAreNoSpeedUpAndMoveNoBaseline() {
    bench
        .steady(6, 1000)
        .steady(4, 3000, run -> run.finding(Finding.SHORT_OUTPUTS))
        .steady(1, 1000);
    assertThat(bench.words(6)).isEqualTo("invalid invalid invalid invalid pass");
    assertThat(bench.last().baselineRuns()).hasSize(6);
  }

  @Test
  void repliesOfAnotherLengthThanTheHistorysNeverPass() {
    bench.steady(6, 1000, run -> run.figure("output_sequence_length", 1023));
    Verdict verdict = bench.add(bench.next(1400).figure("output_sequence_length", 300));
    assertThat(verdict.verdict()).isEqualTo(Ruling.NO_BASELINE);
    assertThat(verdict.reason()).contains("300 tokens against the baseline's 1023");
  }

  @Test
  void promptsOfAnotherLengthAreNoRegressionAndKeepABaselineOfTheirOwn() {
    bench.steady(8, 1000, run -> run.figure("input_sequence_length", 1000));
    Verdict first = bench.add(bench.next(600).figure("input_sequence_length", 4000));
    assertThat(first.verdict()).isEqualTo(Ruling.NO_BASELINE);
    assertThat(first.reason()).contains("Prompts average 4000 tokens against the baseline's 1000");
    for (int pair = 0; pair < 6; pair++) {
      bench.steady(1, 1000, run -> run.figure("input_sequence_length", 1000));
      bench.steady(1, 600, run -> run.figure("input_sequence_length", 4000));
    }
    assertThat(bench.events).isEmpty();
    assertThat(bench.last().comparisons().get(0).baseline()).isCloseTo(600, within(3.0));
  }

  @Test
  void repliesThatFreezeShowInTheTailOfLatency() {
    UnaryOperator<TestRuns> usual = run -> run.figure("request_latency.p50", 400);
    bench.steady(8, 1000, run -> usual.apply(run).figure("request_latency.p99", 450));
    bench.steady(4, 1000, run -> usual.apply(run).figure("request_latency.p99", 10_400));
    assertThat(bench.incident().summary()).startsWith("latency p99");
  }

  @Test
  void aWaiverHasABoundAndAnEndAndNeverCoversErrors() {
    bench.steady(10, 1000);
    bench.decide(
        new Decision.Waive(
            Selector.ALL,
            List.of(Figure.parse("output_token_throughput")),
            12,
            "PERF-1",
            Bench.day(16)));
    bench.steady(3, 910).steady(1, 700).steady(1, 910, run -> run.requests(160, 40)).steady(2, 910);
    assertThat(bench.words(10))
        .isEqualTo("waived waived waived regression regression waived regression");
    assertThat(bench.verdicts.get("r13").reason()).contains("outside the waiver 'PERF-1'");
    assertThat(bench.verdicts.get("r14").reason()).startsWith("Error rate is 20%");
    assertThat(bench.last().comparisons().get(0).baseline()).isEqualTo(1000);
  }

  @Test
  void badNightsInABaselineRaiseNoAlertAndCanBeExcluded() {
    bench.steady(3, 1300).steady(6, 1000);
    assertThat(bench.events).isEmpty();
    assertThat(bench.last().baselineRuns()).contains("r0");
    List.of("r0", "r1", "r2").forEach(run -> bench.decide(new Decision.Exclude(run)));
    assertThat(bench.last().verdict()).isEqualTo(Ruling.PASS);
    assertThat(bench.last().baselineRuns()).containsExactly("r3", "r4", "r5", "r6", "r7");
    assertThat(bench.last().comparisons().get(0).baseline()).isEqualTo(1000);
    assertThat(bench.verdicts.get("r0").excluded()).isTrue();
  }

  @Test
  void twoProductsOfOneGpuFamilyAreTwoSeries() {
    List<Run> runs = new ArrayList<>();
    for (int pair = 0; pair < 10; pair++) {
      runs.add(bench.next(pair < 6 ? 1000 : 900).label("gpu", "H100 NVL").build());
      runs.add(bench.next(850).label("gpu", "H100 PCIe").build());
    }
    assertThat(Backtest.of(runs, Policy.DEFAULT).series())
        .extracting(outcome -> outcome.fields().get("gpu") + " " + outcome.regressed())
        .containsExactly("H100 NVL true", "H100 PCIe false");
  }

  @Test
  void aMixedPoolIsNamedByTheLabelThatSplitsIt() {
    for (int pair = 0; pair < 6; pair++) {
      bench
          .steady(1, 1000, run -> run.label("node", "a"))
          .steady(1, 850, run -> run.label("node", "b"));
    }
    assertThat(bench.events).isEmpty();
    assertThat(bench.status.notes())
        .filteredOn(note -> note.code().equals("two_modes"))
        .singleElement()
        .satisfies(note -> assertThat(note.message()).contains("The label node tells them apart"));
  }
}
