package dev.benchstream.analyze.judge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.benchstream.analyze.policy.Policies;
import dev.benchstream.schemas.TestRuns;
import dev.benchstream.schemas.decision.Decision;
import dev.benchstream.schemas.problem.Incident;
import dev.benchstream.schemas.run.Finding;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.verdict.Ruling;
import java.util.List;
import org.junit.jupiter.api.Test;

class IncidentLifeTest {
  private final Bench bench = new Bench();

  @Test
  void aStepOpensOneIncidentThatOutlastsItsNewLevel() {
    bench.steady(12, 1000).steady(70, 870, run -> run.label("driver", "570"));
    assertThat(bench.words(0))
        .startsWith("no_baseline ".repeat(5) + "pass ".repeat(7) + "suspect ");
    assertThat(bench.words(14).split(" ")).containsOnly("regression");
    assertThat(bench.told()).isEqualTo("opened");
    Incident incident = bench.incident();
    assertThat(incident.summary())
        .startsWith("output throughput is 13.0% worse (870 against 1000 tokens/sec; noise 0.");
    assertThat(List.of(incident.lastGood().commit(), incident.firstBad().commit()))
        .containsExactly("c11", "c12");
    assertThat(incident.changes()).hasToString("[commit: c11 -> c12, driver: (none) -> 570]");
    assertThat(bench.last().baselineRuns()).hasSize(12).endsWith("r11");
    assertThat(bench.status.levels().get(0).baseline()).isEqualTo(1000);
  }

  @Test
  void itWorsensAndResolvesOnlyAtTheLastGoodLevel() {
    bench.steady(12, 1000).steady(8, 900).steady(8, 800).steady(8, 950);
    assertThat(bench.told()).isEqualTo("opened worsened");
    assertThat(bench.incident().severityPercent()).isCloseTo(5, within(0.4));
    bench.steady(4, 1000);
    assertThat(bench.told()).isEqualTo("opened worsened resolved");
    assertThat(bench.incident().state()).isEqualTo(Incident.State.RESOLVED);
    assertThat(bench.words(36)).isEqualTo("pass pass pass pass");
    assertThat(bench.last().baselineRuns()).contains("r0", "r36").doesNotContain("r35");
  }

  @Test
  void aPartlyFixedCulpritIsStillTheOnset() {
    Incident incident = bench.steady(10, 1000).steady(1, 500).steady(4, 850).incident();
    assertThat(List.of(incident.lastGood().commit(), incident.firstBad().commit()))
        .containsExactly("c9", "c10");
  }

  @Test
  void goodAgainIsTheFirstGoodRun() {
    bench.steady(12, 1000).steady(6, 900).steady(5, 1000);
    assertThat(bench.incident().closedBy().commit()).isEqualTo("c18");
  }

  @Test
  void retiringASeriesEndsItsIncidentUntilItReportsAgain() {
    bench.steady(12, 1000).steady(4, 900).decide(new Decision.Retire(bench.series.id()));
    assertThat(bench.incident().state().active()).isFalse();
    assertThat(bench.steady(1, 900).told()).isEqualTo("opened resolved opened");
  }

  @Test
  void aRunFromTheFutureMutesNothing() {
    bench.steady(8, 1000).add(bench.next(1000).day(30_000).finding(Finding.IMPLAUSIBLE_TIME));
    assertThat(bench.last().verdict()).isEqualTo(Ruling.NO_BASELINE);
    assertThat(bench.steady(1, 1000, run -> run.requests(100, 100)).told()).isEqualTo("opened");
    assertThat(bench.status.lastRun()).isEqualTo("r9");
  }

  @Test
  void oneFreakRunIsOnlySuspect() {
    bench.steady(12, 1000).steady(1, 300).steady(3, 1000);
    assertThat(bench.words(12)).isEqualTo("suspect pass pass pass");
    assertThat(bench.events).isEmpty();
  }

  @Test
  void aConfirmedGainRaisesTheBar() {
    bench.steady(12, 1000).steady(10, 1100);
    assertThat(bench.words(12)).containsOnlyOnce("improved");
    bench.steady(4, 1000);
    assertThat(bench.incident().comparisons().get(0).baseline()).isCloseTo(1100, within(4.0));
  }

  @Test
  void acceptanceLowersTheBarUntilItIsRevoked() {
    bench.steady(12, 1000).steady(4, 900);
    bench.acknowledge(bench.seen());
    assertThat(bench.incident().state()).isEqualTo(Incident.State.ACKNOWLEDGED);
    String acceptance = bench.accept(bench.seen());
    assertThat(bench.steady(2, 900).words(15)).isEqualTo("regression pass pass");
    assertThat(bench.incident().state()).isEqualTo(Incident.State.ACCEPTED);
    bench.decide(new Decision.Revoke(acceptance));
    assertThat(bench.told()).isEqualTo("opened resolved opened");
    assertThat(bench.incident().state().active()).isTrue();
  }

  @Test
  void aLateRunMovesTheOnsetButNotTheId() {
    bench.steady(12, 1000);
    TestRuns late = bench.next(900);
    String id = bench.steady(4, 900).incident().id();
    bench.add(late);
    assertThat(bench.incident().id()).isEqualTo(id);
    assertThat(bench.incident().firstBad().run()).isEqualTo("r12");
    assertThat(bench.told()).isEqualTo("opened");
  }

  @Test
  void anIncidentThatIsNoLongerFoundIsSuperseded() {
    bench.steady(12, 1000).steady(3, 900);
    bench.runs.clear();
    bench.judge();
    assertThat(bench.incident().state()).isEqualTo(Incident.State.SUPERSEDED);
    assertThat(bench.told()).isEqualTo("opened resolved");
    assertThat(bench.status.runs()).isZero();
  }

  @Test
  void aBatchGivesEveryEventAndACrashLosesAndRepeatsNone() {
    List<Run> history =
        new Bench()
            .steady(12, 1000)
            .steady(6, 900)
            .steady(6, 800)
            .steady(6, 1000)
            .steady(5, 850)
            .runs;
    bench.runs.addAll(history);
    bench.judge();
    assertThat(bench.told()).isEqualTo("opened worsened resolved opened");
    for (int stored = 0; stored <= bench.events.size(); stored++) {
      Bench crashed = new Bench();
      crashed.runs.addAll(history);
      crashed.events.addAll(bench.events.subList(0, stored));
      crashed.judge();
      assertThat(crashed.events).isEqualTo(bench.events);
    }
  }

  @Test
  void backfilledHistoryIsQuietFromStartToEnd() {
    bench
        .steady(12, 1000, TestRuns::backfill)
        .steady(4, 900, TestRuns::backfill)
        .steady(4, 1000)
        .steady(4, 800);
    assertThat(bench.told()).isEqualTo("(opened) (resolved) opened");
  }

  @Test
  void aNewPolicyTellsNothingAboutThePast() {
    bench.steady(8, 1000);
    bench.policy = Policies.of("slos: [output_token_throughput>2000]");
    bench.judge();
    assertThat(bench.words(0).split(" ")).containsOnly("regression");
    assertThat(bench.told()).isEqualTo("(opened)");
    assertThat(bench.steady(2, 1000).told())
        .as("new runs break it too")
        .isEqualTo("(opened) opened");
    assertThat(bench.steady(4, 800).told()).isEqualTo("(opened) opened worsened");
  }

  @Test
  void aServerThatStopsAnsweringOpensAnIncident() {
    bench.steady(1, 0, run -> run.requests(0, 200).finding(Finding.ALL_FAILED)).steady(2, 1000);
    assertThat(bench.events).isEmpty();
    bench.steady(2, 0, run -> run.requests(0, 200).finding(Finding.ALL_FAILED));
    assertThat(bench.words(3)).isEqualTo("invalid invalid");
    assertThat(bench.incident().shape()).isEqualTo(Incident.Shape.ERRORS);
    assertThat(bench.steady(1, 1000).told()).isEqualTo("opened resolved");
  }

  @Test
  void pullRequestsFeedNoBaselineAndNoIncident() {
    bench
        .steady(12, 1000)
        .steady(4, 800, run -> run.label("pr", "7").label("commit", "abc"))
        .steady(1, 1000);
    assertThat(bench.words(12)).startsWith("suspect").endsWith("regression pass");
    assertThat(bench.events).isEmpty();
    assertThat(bench.last().baselineRuns()).hasSize(12);
  }
}
