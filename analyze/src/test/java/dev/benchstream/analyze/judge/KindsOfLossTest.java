package dev.benchstream.analyze.judge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchstream.analyze.policy.Policies;
import dev.benchstream.schemas.SimulatedPool;
import dev.benchstream.schemas.problem.Problem;
import dev.benchstream.schemas.run.Run;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Losses that are more than a step in throughput. */
class KindsOfLossTest {
  private final FleetBench bench = new FleetBench();

  private Problem nightByNight(List<Run> runs) {
    runs.stream()
        .collect(
            Collectors.groupingBy(
                run -> Nights.nightOf(run.time()), TreeMap::new, Collectors.toList()))
        .values()
        .forEach(
            night -> {
              bench.runs.addAll(night);
              bench.judge();
            });
    assertThat(bench.told()).isEqualTo("opened");
    return bench.problems().get(0);
  }

  private static List<Run> onOneNode(int nights, IntToDoubleFunction speed) {
    return new SimulatedPool(4, 1, 0)
        .nights(0, nights, (model, night, node) -> speed.applyAsDouble(night));
  }

  @Test
  void aTestThatHasBecomeNoisyIsToldOnceAsThat() {
    double[] swings = {0.95, 1.04, 0.97, 1.05, 0.94, 1.01, 1.06};
    Problem problem =
        nightByNight(onOneNode(60, night -> night < 30 ? 1 : swings[night % swings.length]));

    assertThat(problem.summary()).contains("has become noisy");
    assertThat(List.of(problem.lastGood().commit(), problem.firstBad().commit()))
        .containsExactly("c29", "c30");
  }

  @Test
  void aSlowModeThatHasTakenOverIsToldOnceAsThat() {
    Problem problem =
        nightByNight(
            onOneNode(60, night -> (night < 30 ? night % 6 == 2 : night % 6 != 5) ? 0.92 : 1));

    assertThat(problem.summary()).contains("a slow mode has taken over");
    assertThat(List.of(problem.lastGood().commit(), problem.firstBad().commit()))
        .containsExactly("c29", "c30");
  }

  @Test
  void withoutLatencyTheTailOfDecodeIsJudged() {
    Nights nights = new Nights();
    Problem problem =
        nightByNight(
            IntStream.range(0, 18)
                .mapToObj(
                    night ->
                        nights
                            .point("east", "A", 8, night, 1)
                            .figure("inter_token_latency.p50", 12)
                            .figure("inter_token_latency.p99", night < 14 ? 15 : 110)
                            .build())
                .toList());

    assertThat(problem.summary()).contains("p99", "110");
  }

  @Test
  void aLossOfCapacityIsNamed() {
    bench.policy = Policies.of("slos: [inter_token_latency.p50<30ms]");
    Nights nights = new Nights();
    List<Run> runs = new ArrayList<>();
    for (int night = 0; night < 14; night++) {
      for (int load : List.of(16, 64, 128, 256)) {
        double speed = night < 12 ? 1 : 0.8;
        runs.add(
            nights
                .point("east", "A", load, night, speed)
                .figure("inter_token_latency.p50", (10 + load / 8.0) / speed)
                .build());
      }
    }
    bench.runs.addAll(runs);
    bench.judge();

    assertThat(bench.problems())
        .filteredOn(problem -> "c12".equals(problem.firstBad().commit()))
        .singleElement()
        .extracting(Problem::summary)
        .asString()
        .contains("the highest load that meets the SLOs fell from 128 to 64");
  }
}
