package dev.benchstream.analyze.judge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchstream.schemas.decision.Decision;
import dev.benchstream.schemas.metric.Figure;
import dev.benchstream.schemas.run.Selector;
import dev.benchstream.schemas.verdict.Ruling;
import dev.benchstream.schemas.verdict.Verdict;
import java.util.List;
import org.junit.jupiter.api.Test;

class WaiverTest {
  private final Bench bench = new Bench().steady(10, 1000);

  private String waive(String scope, int untilDay) {
    return bench.decide(
        new Decision.Waive(Selector.parse(scope), List.of(), 12, "PERF-1", Bench.day(untilDay)));
  }

  @Test
  void itExpiresWithoutANewRun() {
    String waiver = waive("cluster=east", 20);
    bench.steady(4, 910);
    assertThat(bench.incident().waiver()).isEqualTo(waiver);
    assertThat(bench.recheckAt).isEqualTo(Bench.day(20));
    bench.now = Bench.day(20).minusMillis(1);
    bench.judge();
    assertThat(bench.told()).isEqualTo("opened");
    bench.now = Bench.day(20);
    bench.judge();
    assertThat(bench.told()).as("no figure has worsened").isEqualTo("opened opened");
    assertThat(bench.recheckAt).isNull();
    assertThat(bench.last().verdict()).isEqualTo(Ruling.WAIVED);
    assertThat(bench.steady(4, 1000).told()).isEqualTo("opened opened resolved");
  }

  @Test
  void revokingOrExceedingItIsToldAtOnce() {
    String waiver = waive("", 50);
    bench.steady(4, 910).decide(new Decision.Revoke(waiver));
    assertThat(bench.told()).isEqualTo("opened opened");
    waive("", 50);
    assertThat(bench.steady(1, 700).told()).isEqualTo("opened opened worsened");
    assertThat(bench.steady(5, 700).told())
        .as("the further loss is confirmed")
        .isEqualTo("opened opened worsened worsened");
  }

  @Test
  void aNewRegressionIsAnnouncedWithTheWaiverThatCoversIt() {
    bench.steady(4, 910);
    String waiver = waive("", 50);
    assertThat(bench.steady(5, 1000).steady(4, 910).told()).isEqualTo("opened resolved opened");
    assertThat(bench.incidents().get(1).waiver()).isEqualTo(waiver);
  }

  @Test
  void aRunJustPastTheBoundIsOutsideIt() {
    waive("", 50);
    bench.steady(5, 885);
    Verdict verdict = bench.add(bench.next(876));
    assertThat(verdict.verdict()).isEqualTo(Ruling.REGRESSION);
    assertThat(verdict.reason()).contains("12.4% worse", "outside the waiver");
    assertThat(bench.incident().waiver()).as("the level is within it").isNotNull();
  }

  @Test
  void itCoversTheLossInProgressButNotOlderOnesOrOtherSeries() {
    bench.steady(4, 910).steady(5, 1000).steady(4, 910);
    waive("cluster=west", 50);
    assertThat(bench.words(0)).doesNotContain("waived");
    waive("cluster=east", 50);
    assertThat(bench.verdicts.get("r13").verdict()).isEqualTo(Ruling.REGRESSION);
    assertThat(bench.words(19)).isEqualTo("waived waived waived waived");
  }

  @Test
  void errorsAreCoveredOnlyByName() {
    waive("", 50);
    assertThat(bench.add(bench.next(1000).requests(190, 10)).verdict())
        .isEqualTo(Ruling.REGRESSION);
    bench.decide(
        new Decision.Waive(
            Selector.ALL, List.of(Figure.parse("request_error_rate")), 6, "PERF-2", Bench.day(50)));
    assertThat(bench.last().verdict()).isEqualTo(Ruling.WAIVED);
  }
}
