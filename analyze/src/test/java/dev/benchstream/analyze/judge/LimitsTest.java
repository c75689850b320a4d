package dev.benchstream.analyze.judge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchstream.analyze.policy.Policies;
import dev.benchstream.schemas.decision.Decision;
import dev.benchstream.schemas.verdict.Ruling;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LimitsTest {
  private final Bench bench = new Bench();

  @Test
  void errorsThatASeriesAlwaysHadAreNoNewsUntilTheyGrow() {
    bench
        .steady(6, 1000, run -> run.requests(190, 10))
        .steady(1, 1000, run -> run.requests(187, 13));
    assertThat(bench.verdicts.get("r0").reason())
        .contains("error rate of 5.0% is over the budget of 1.0%");
    assertThat(bench.events).isEmpty();
    bench
        .steady(2, 1000, run -> run.requests(170, 30))
        .steady(2, 1000, run -> run.requests(80, 120));
    assertThat(bench.told()).isEqualTo("opened worsened");
  }

  @Test
  void acceptedErrorsBecomeTheBaseline() {
    bench.steady(6, 1000).steady(2, 1000, run -> run.requests(190, 10));
    bench.accept(bench.seen());
    assertThat(bench.add(bench.next(1000).requests(190, 10)).verdict()).isEqualTo(Ruling.PASS);
  }

  @Test
  void anSloNeedsNoHistoryAndHoveringAtItDoesNotFlap() {
    bench.policy = Policies.of("slos: [time_to_first_token.p95<0.5s]");
    for (double millis : new double[] {510, 490, 510, 490, 510, 490, 490, 510}) {
      bench.add(bench.next(1000).figure("time_to_first_token.p95", millis));
    }
    assertThat(bench.verdicts.get("r0").reason())
        .startsWith("TTFT p95 is 510 ms, worse than the limit of 500 ms.");
    assertThat(bench.told()).isEqualTo("opened resolved opened");
  }

  @Test
  void anSloThatCannotBeCheckedIsNoPass() {
    bench.policy = Policies.of("slos: [goodput>5]");
    assertThat(bench.steady(7, 1000).last().verdict()).isEqualTo(Ruling.NO_BASELINE);
    assertThat(bench.last().reason())
        .isEqualTo("The policy asks for goodput, which the run does not have.");
  }

  @Test
  void aPinCatchesDriftTooSlowToLearnUntilItIsAccepted() {
    bench.policy = Policies.of("min_effect_percent: {output_token_throughput: 4}");
    IntStream.range(0, 100).forEach(day -> bench.runs.add(bench.next(1000 - 0.7 * day).build()));
    bench.judge();
    assertThat(bench.events).isEmpty();
    bench.decide(new Decision.Pin(bench.series.id(), List.of("r0", "r1", "r2"), 5));
    assertThat(bench.told()).isEqualTo("opened");
    assertThat(bench.incident().firstBad().time()).isBetween(Bench.day(68), Bench.day(80));
    assertThat(bench.last().reason()).contains("against the pinned 1000 tokens/sec");
    assertThat(bench.status.pinned()).isTrue();
    bench.accept(bench.seen());
    assertThat(bench.steady(3, 930).words(100)).isEqualTo("pass pass pass");
    assertThat(bench.status.pinned()).isFalse();
  }

  @Test
  void aPinIsABaselineFromTheNextRunOnAndAStepPastItIsOneAlert() {
    bench.steady(1, 1000).decide(new Decision.Pin(bench.series.id(), List.of("r0"), 3));
    assertThat(bench.steady(9, 1000).words(1).split(" ")).containsOnly("pass");
    assertThat(bench.steady(6, 850).steady(5, 1000).told()).isEqualTo("opened resolved");
  }
}
