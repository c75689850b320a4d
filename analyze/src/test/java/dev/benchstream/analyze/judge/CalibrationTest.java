package dev.benchstream.analyze.judge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchstream.analyze.backtest.Backtest;
import dev.benchstream.analyze.policy.Policy;
import dev.benchstream.analyze.series.SeriesKeys;
import dev.benchstream.schemas.problem.IncidentEvent;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.verdict.Ruling;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Rates on seeded series. It prints the figures of docs/internals/detection.md. */
class CalibrationTest {
  private static final int SERIES = 400;
  private static final int HISTORY = 50;
  private static final int CHANGES_EACH = 5;

  private int falseAlerts;
  private int found;
  private int foundAtDetectableSize;
  private int goodBlocked;
  private int badBlocked;
  private int runsForGood;

  @Test
  void falseAlertsAreRareAndLossesAreFoundAndBlocked() {
    IntStream.range(0, SERIES).forEach(this::simulate);
    double changes = SERIES * CHANGES_EACH;
    System.out.println(
        Text.format(
            "SCORE one series: false alerts per 1000 runs %.2f; 10%% steps found: %.1f%%; detectable steps found: %.1f%%; gate blocks good: %.2f%%, bad: %.1f%%; runs per good change: %.2f",
            1000.0 * falseAlerts / (SERIES * (HISTORY - 5)),
            100.0 * found / SERIES,
            100.0 * foundAtDetectableSize / SERIES,
            100 * goodBlocked / changes,
            100 * badBlocked / changes,
            runsForGood / changes));
    assertThat(falseAlerts / (SERIES * (HISTORY - 5.0))).isLessThan(0.0015);
    assertThat(found / (double) SERIES).isGreaterThan(0.85);
    assertThat(foundAtDetectableSize / (double) SERIES).isBetween(0.7, 0.97);
    assertThat(goodBlocked / changes).isLessThan(0.01);
    assertThat(badBlocked / changes).isGreaterThan(0.95);
  }

  @Test
  void fixedThresholdsCryWolfFarMoreOften() {
    long ours =
        score(
            "benchstream",
            CalibrationTest::alerts,
            runs -> isFound(runs.subList(0, HISTORY), runs.subList(HISTORY, runs.size())));
    for (SimpleRule rule : SimpleRule.values()) {
      assertThat(score(rule.name(), rule::alerts, runs -> rule.flagsFrom(runs, HISTORY)))
          .isGreaterThan(5 * ours);
    }
  }

  /** Prints a detector's scores, and returns its false alerts. */
  private static long score(
      String name, ToLongFunction<List<Run>> alerts, Predicate<List<Run>> findsTheStep) {
    long falseAlerts = stepped(0, 0).mapToLong(alerts).sum();
    Map<Integer, String> found = new TreeMap<>();
    for (int loss : List.of(3, 5, 10, 20)) {
      long hits = stepped(loss, 5).filter(findsTheStep).count();
      found.put(loss, Text.format("%.0f%%", 100.0 * hits / SERIES));
    }
    System.out.println(
        Text.format(
            "SCORE %s: false alerts per 1000 runs %.2f; found within five runs, by loss %s",
            name, 1000.0 * falseAlerts / (SERIES * (HISTORY - 5)), found));
    return falseAlerts;
  }

  private static Stream<List<Run>> stepped(int lossPercent, int runsAfter) {
    return IntStream.range(0, SERIES)
        .mapToObj(SimulatedSeries::new)
        .map(
            series -> {
              List<Run> runs = series.next(HISTORY, 0);
              runs.addAll(series.next(runsAfter, lossPercent));
              return runs;
            });
  }

  private static long alerts(List<Run> runs) {
    return alarms(runs).count();
  }

  /** After which runs people would have been told of a loss. */
  private static IntStream alarms(List<Run> runs) {
    return Backtest.of(runs, Policy.DEFAULT).notifications().stream()
        .filter(told -> told.type() != IncidentEvent.Type.RESOLVED)
        .mapToInt(Backtest.Notification::run);
  }

  private void simulate(int seed) {
    SimulatedSeries series = new SimulatedSeries(seed);
    List<Run> history = series.next(HISTORY, 0);
    Judge.Trial timeline = SimulatedSeries.trial(history);
    falseAlerts += (int) alerts(history);
    double detectable =
        Backtest.of(history, Policy.DEFAULT).series().get(0).levels().get(0).detectablePercent();
    found += isFound(history, series.next(5, 10)) ? 1 : 0;
    foundAtDetectableSize += isFound(history, series.next(5, detectable)) ? 1 : 0;
    for (int change = 0; change < CHANGES_EACH; change++) {
      List<Run> good = new ArrayList<>();
      goodBlocked += isBlocked(timeline, good, () -> series.next(0).build()) ? 1 : 0;
      runsForGood += good.size();
      badBlocked += isBlocked(timeline, new ArrayList<>(), () -> series.next(10).build()) ? 1 : 0;
    }
  }

  private static boolean isFound(List<Run> history, List<Run> after) {
    return alarms(Stream.concat(history.stream(), after.stream()).toList())
        .anyMatch(run -> run >= history.size());
  }

  /** As a CI job would: run again while the answer is suspect, up to five times. */
  private static boolean isBlocked(
      Judge.Trial timeline, List<Run> repeats, Supplier<Run> benchmark) {
    Ruling ruling = Ruling.SUSPECT;
    while (ruling == Ruling.SUSPECT && repeats.size() < 5) {
      repeats.add(benchmark.get());
      ruling =
          timeline
              .of(SeriesKeys.group(repeats, Policy.DEFAULT))
              .values()
              .iterator()
              .next()
              .ruling();
    }
    return ruling == Ruling.REGRESSION;
  }
}
