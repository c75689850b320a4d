package dev.benchstream.analyze.judge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.benchstream.analyze.backtest.Backtest;
import dev.benchstream.analyze.policy.Policy;
import dev.benchstream.schemas.SimulatedPool;
import dev.benchstream.schemas.problem.ProblemEvent;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.text.Text;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Rates on seeded pools of eight nodes that differ by 3%, with one job in a hundred sick. The
 * property {@code scores.sweeps} raises their number, for the figures in
 * docs/internals/detection.md.
 */
class PoolCalibrationTest {
  private static final int POOLS = Integer.getInteger("scores.sweeps", 12);
  private static final int HISTORY = 30;

  @Test
  void labelsFindSmallerLossesAndRaiseNoMoreFalseMessages() {
    Rates labelled = rates(true);
    Rates unlabelled = rates(false);

    assertThat(labelled.falseMessages)
        .isLessThan(1.1)
        .isLessThanOrEqualTo(unlabelled.falseMessages + 0.2);
    labelled.found.forEach(
        (loss, percent) ->
            assertThat(percent)
                .isGreaterThan(70)
                .isGreaterThanOrEqualTo(unlabelled.found.get(loss)));
  }

  /** Per 100 builds, and by loss per 100 pools. */
  private record Rates(double falseMessages, Map<Integer, Double> found) {}

  private static Rates rates(boolean labelled) {
    int builds = POOLS * SimulatedPool.MODELS * (2 * HISTORY - 5);
    long quiet =
        IntStream.range(0, POOLS)
            .mapToLong(seed -> messages(seed, labelled, 2 * HISTORY, 0).count())
            .sum();
    Map<Integer, Double> found = new TreeMap<>();
    Map.of(20, 1, 10, 2, 5, 3)
        .forEach(
            (loss, within) ->
                found.put(
                    loss,
                    100.0
                        * IntStream.range(0, POOLS)
                            .filter(
                                seed ->
                                    messages(seed, labelled, HISTORY + within, loss)
                                        .anyMatch(time -> Nights.nightOf(time) >= HISTORY))
                            .count()
                        / POOLS));
    System.out.println(
        Text.format(
            "SCORE pool, %s: false messages per 100 builds %.2f; percent found by loss, 20%% in 1, 10%% in 2 and 5%% in 3 builds %s",
            labelled ? "labelled" : "unlabelled", 100.0 * quiet / builds, found));
    return new Rates(100.0 * quiet / builds, found);
  }

  /** When people are told of a pool in which the first model loses this much after its history. */
  private static Stream<Instant> messages(int seed, boolean labelled, int nights, int lossPercent) {
    SimulatedPool pool = new SimulatedPool(seed, 8, 0.03).sick(0.01);
    List<Run> runs =
        (labelled ? pool : pool.unlabelled())
            .nights(
                0,
                nights,
                (model, night, node) ->
                    model == 0 && night >= HISTORY ? 1 - lossPercent / 100.0 : 1);
    return Backtest.of(runs, Policy.DEFAULT).problems().stream()
        .flatMap(problem -> problem.messages().stream())
        .filter(message -> message.type() != ProblemEvent.Type.RESOLVED)
        .map(message -> message.time());
  }
}
