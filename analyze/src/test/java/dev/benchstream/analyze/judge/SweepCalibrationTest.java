package dev.benchstream.analyze.judge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.benchstream.analyze.backtest.Backtest;
import dev.benchstream.analyze.loss.Assessment;
import dev.benchstream.analyze.policy.Policy;
import dev.benchstream.analyze.series.SeriesKeys;
import dev.benchstream.schemas.problem.ProblemEvent;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.verdict.Ruling;
import dev.benchstream.schemas.verdict.Series;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Rates on seeded sweeps. The property {@code scores.sweeps} raises their number, for the figures
 * in docs/internals/detection.md and docs/guides/gate.md.
 */
class SweepCalibrationTest {
  private static final int SWEEPS = Integer.getInteger("scores.sweeps", 12);
  private static final int HISTORY = 30;
  private static final int GOOD_CHANGES = 20;
  private static final int MOST_ATTEMPTS = 5;

  private int falseMessages;
  private int goodBlocked;
  private int pointsForGood;
  private int badBlocked;
  private final Map<Integer, Integer> found = new TreeMap<>();

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void falseMessagesAreRareAndAGoodChangeTakesAboutOneSweep(boolean oneNode) {
    IntStream.range(0, SWEEPS).forEach(seed -> simulate(seed, oneNode));
    double changes = SWEEPS * GOOD_CHANGES;
    double sweepsForGood = pointsForGood / changes / SimulatedSweep.LOADS.size();
    System.out.println(
        Text.format(
            "SCORE %s: false messages per 100 builds %.2f; found of %d, by loss, 20%% in 1, 10%% in 2 and 5%% in 3 builds %s;"
                + " gate blocks good %.2f%%, 10%% losses %.0f%%; sweeps per good change %.2f",
            oneNode ? "one node" : "a node a point",
            100.0 * falseMessages / (SWEEPS * (HISTORY - 5)),
            SWEEPS,
            found,
            100 * goodBlocked / changes,
            100.0 * badBlocked / SWEEPS,
            sweepsForGood));
    assertThat(falseMessages / (SWEEPS * (HISTORY - 5.0))).isLessThan(oneNode ? 0.02 : 0.01);
    assertThat(goodBlocked / changes).isLessThan(0.01);
    assertThat(sweepsForGood).isLessThanOrEqualTo(1.3);
    assertThat(badBlocked / (double) SWEEPS).isGreaterThan(0.9);
    assertThat(found.get(oneNode ? 5 : 20) / (double) SWEEPS).isGreaterThan(oneNode ? 0.4 : 0.85);
  }

  private void simulate(int seed, boolean oneNode) {
    SimulatedSweep sweep = new SimulatedSweep(seed, oneNode);
    List<Run> history = sweep.nights(HISTORY, 0);
    int before = messages(history);
    falseMessages += before;
    Map.of(20, 1, 10, 2, 5, 3)
        .forEach(
            (loss, within) -> {
              SimulatedSweep same = new SimulatedSweep(seed, oneNode);
              List<Run> stepped = new ArrayList<>(same.nights(HISTORY, 0));
              stepped.addAll(same.nights(within, loss));
              found.merge(loss, messages(stepped) > before ? 1 : 0, Integer::sum);
            });
    Judge.Trial trial = SimulatedSeries.trial(history);
    for (int change = 0; change < GOOD_CHANGES; change++) {
      List<Run> runs = new ArrayList<>();
      goodBlocked += isBlocked(trial, sweep, 0, runs) ? 1 : 0;
      pointsForGood += runs.size();
    }
    badBlocked += isBlocked(trial, sweep, 10, new ArrayList<>()) ? 1 : 0;
  }

  private static int messages(List<Run> runs) {
    return (int)
        Backtest.of(runs, Policy.DEFAULT).problems().stream()
            .flatMap(problem -> problem.messages().stream())
            .filter(message -> message.type() != ProblemEvent.Type.RESOLVED)
            .count();
  }

  /** The loop of docs/guides/gate.md: it runs again only the points that are suspect. */
  private static boolean isBlocked(
      Judge.Trial trial, SimulatedSweep sweep, double loss, List<Run> runs) {
    List<Integer> loads = SimulatedSweep.LOADS;
    for (int attempt = 0; attempt < MOST_ATTEMPTS && !loads.isEmpty(); attempt++) {
      runs.addAll(sweep.next(loads, loss));
      Map<Series, Assessment> points = trial.of(SeriesKeys.group(runs, Policy.DEFAULT));
      if (points.values().stream().anyMatch(point -> point.ruling() == Ruling.REGRESSION)) {
        return true;
      }
      loads =
          points.entrySet().stream()
              .filter(point -> point.getValue().ruling() == Ruling.SUSPECT)
              .map(point -> Integer.valueOf(point.getKey().identity().get("concurrency")))
              .toList();
    }
    return false;
  }
}
