package dev.benchstream.analyze.judge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchstream.analyze.backtest.Backtest;
import dev.benchstream.analyze.policy.Policy;
import dev.benchstream.schemas.TestRuns;
import dev.benchstream.schemas.run.Run;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.IntToDoubleFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What counts as evidence: builds, points, nodes, other sweeps, and another tool's runs. */
class SweepEvidenceTest {
  private final Nights nights = new Nights();

  @SafeVarargs
  private static Backtest judged(List<Run>... parts) {
    List<Run> runs = new ArrayList<>();
    for (List<Run> part : parts) {
      runs.addAll(part);
    }
    return Backtest.of(runs, Policy.DEFAULT);
  }

  /** Each problem as "range, series, messages by night". */
  private static List<String> told(Backtest backtest) {
    return backtest.problems().stream()
        .map(
            problem ->
                problem.lastGood().commit()
                    + ".."
                    + problem.firstBad().commit()
                    + " x"
                    + problem.members().size()
                    + problem.messages().stream()
                        .map(
                            message ->
                                " " + message.type().word() + "@" + Nights.nightOf(message.time()))
                        .collect(Collectors.joining()))
        .toList();
  }

  @Test
  void aClearLossIsOneProblemOnItsFirstNight() {
    Nights.Speed speed = (night, load) -> night < 12 ? 1 : 0.8;
    assertThat(
            told(
                judged(
                    nights.sweep("east", "A", 16, speed),
                    nights.sweep("west", "A", 16, speed),
                    nights.sweep("east", "B", 16, speed))))
        .containsExactly("c11..c12 x18 opened@12");
  }

  @Test
  void aSmallLossAtTheHighestLoadsIsConfirmedByItsThirdNight() {
    assertThat(
            told(
                judged(
                    nights.sweep(
                        "east", "A", 20, (night, load) -> night >= 15 && load >= 64 ? 0.96 : 1))))
        .singleElement()
        .asString()
        .matches("c14..c15 x2 opened@1[67]");
  }

  @Test
  void oneSlowPointOfASweepIsSuspectAndALastingOneIsConfirmed() {
    Nights.Speed speed = (night, load) -> night >= 12 && load == 16 ? 0.8 : 1;
    assertThat(judged(nights.sweep("east", "A", 13, speed)).series())
        .filteredOn(series -> series.verdicts().containsKey("suspect"))
        .extracting(series -> series.fields().get("concurrency"))
        .containsExactly("16");
    assertThat(told(judged(nights.sweep("east", "A", 18, speed))))
        .singleElement()
        .asString()
        .matches("c11..c12 x1 opened@1[3-6]");
  }

  @Test
  void pointsThatSharedANodeAreOneWitnessUnlessTheyCollapse() {
    UnaryOperator<TestRuns> oneNode = run -> run.label("node", "n1");
    assertThat(
            told(
                judged(
                    nights.sweep(
                        "east", "A", 16, (night, load) -> night == 12 ? 0.88 : 1, oneNode))))
        .isEmpty();
    assertThat(
            told(
                judged(
                    nights.sweep(
                        "east", "A", 16, (night, load) -> night >= 12 ? 0.88 : 1, oneNode))))
        .containsExactly("c11..c12 x6 opened@13");
    assertThat(
            told(
                judged(
                    nights.sweep(
                        "east", "A", 16, (night, load) -> night >= 12 ? 0.7 : 1, oneNode))))
        .containsExactly("c11..c12 x6 opened@12");
  }

  @Test
  void whatLastedOneBuildClosesAsAOneOff() {
    Backtest backtest =
        judged(nights.sweep("east", "A", 16, (night, load) -> night == 12 ? 0.7 : 1));
    assertThat(told(backtest)).containsExactly("c11..c12 x6 opened@12 resolved@13");
    assertThat(backtest.problems().get(0).oneOff()).isTrue();
  }

  @Test
  void aSecondLossIsASecondProblemAndCanEndFirst() {
    Nights.Speed speed = (night, load) -> night < 12 ? 1 : night >= 18 && night < 23 ? 0.6 : 0.8;
    List<String> told = told(judged(nights.sweep("east", "A", 28, speed)));
    assertThat(told).hasSize(2).startsWith("c11..c12 x6 opened@12");
    assertThat(told.get(1)).matches("c17..c18 x6 opened@18 resolved@2[34]");
  }

  @Test
  void theSameCommitOnAnotherClusterConfirmsALoneSeries() {
    IntToDoubleFunction loses = night -> night < 12 ? 1 : 0.8;
    List<Run> east = nights.series("east", "A", 13, loses);
    assertThat(told(judged(east))).isEmpty();
    assertThat(told(judged(east, nights.series("west", "A", 13, night -> 1)))).isEmpty();
    assertThat(told(judged(east, nights.series("west", "A", 13, loses))))
        .containsExactly("c11..c12 x2 opened@12");
  }

  private List<Run> withRepeats(String model, Random random, IntToDoubleFunction speed) {
    List<Run> runs = new ArrayList<>();
    for (int night = 0; night < 30; night++) {
      double tonight = speed.applyAsDouble(night) * Math.exp(0.02 * random.nextGaussian());
      for (int repeat = 0; repeat < 4; repeat++) {
        runs.add(
            nights
                .point(model, model, 8, night, tonight)
                .label("commit", model + night)
                .at(Bench.day(night).plusSeconds(300L * repeat))
                .build());
      }
    }
    return runs;
  }

  @Test
  void sweepsOfVeryNoisyPointsRaiseFewFalseProblems() {
    Random random = new Random(5);
    List<Run> unchanged =
        IntStream.range(0, 12)
            .boxed()
            .flatMap(
                i ->
                    nights
                        .sweep(
                            "c" + i,
                            "m" + i,
                            50,
                            (night, load) -> Math.exp(0.07 * random.nextGaussian()))
                        .stream())
            .toList();

    assertThat(judged(unchanged).problems()).as("in 600 builds").hasSizeLessThan(4);
  }

  @Test
  void repeatsAreOneObservation() {
    Random random = new Random(3);
    List<Run> unchanged =
        IntStream.range(0, 20)
            .boxed()
            .flatMap(i -> withRepeats("m" + i + "-", random, night -> 1).stream())
            .toList();
    assertThat(judged(unchanged).notifications()).hasSizeLessThan(2);
    Backtest.Notification opened =
        judged(withRepeats("m", random, night -> night < 20 ? 1 : 0.8)).notifications().get(0);
    assertThat(opened.onset()).isEqualTo(80);
    assertThat(opened.run()).as("the last repeat of a later night").isIn(87, 91, 95);
  }

  @Test
  void rerunsOnOtherNodesAreNewEvidence() {
    List<Run> history = nights.series("east", "A", 13, night -> night < 12 ? 1 : 0.8);
    for (boolean otherNodes : List.of(false, true)) {
      List<Run> reruns =
          IntStream.rangeClosed(1, 3)
              .mapToObj(
                  nth -> {
                    TestRuns rerun =
                        nights
                            .point("east", "A", 8, 12, 0.8)
                            .at(Bench.day(12).plusSeconds(600L * nth));
                    return (otherNodes ? rerun.label("node", "n" + nth) : rerun).build();
                  })
              .toList();
      assertThat(judged(history, reruns).problems()).hasSize(otherNodes ? 1 : 0);
    }
  }

  @Test
  void aYoungSeriesBorrowsItsNoise() {
    List<Run> runs = new ArrayList<>();
    for (int night = 0; night < 15; night++) {
      runs.add(
          nights.point("east", "A", night < 12 ? 64 : 256, night, night < 14 ? 1 : 0.8).build());
    }
    assertThat(judged(runs).series().get(1).verdicts())
        .isEqualTo(Map.of("no_baseline", 2L, "suspect", 1L));
  }

  private List<Run> toolChange(int overlap, double offset, double loss) {
    List<Run> runs = new ArrayList<>();
    for (int night = 0; night < 22; night++) {
      double speed = night < 15 + overlap ? 1 : 1 - loss;
      if (night < 15 + overlap) {
        runs.add(nights.point("east", "A", 8, night, speed).tool("genai-perf").build());
      }
      if (night >= 15) {
        runs.add(
            nights
                .point("east", "A", 8, night, speed * offset)
                .label("build", "new" + night)
                .at(Bench.day(night).plusSeconds(7200))
                .build());
      }
    }
    return runs;
  }

  @Test
  void aLossAtAChangeOfToolIsToldAndNamesTheTool() {
    assertThat(judged(toolChange(0, 1, 0)).notifications()).isEmpty();
    Backtest lost = judged(toolChange(0, 1, 0.16));
    assertThat(told(lost)).singleElement().asString().startsWith("c14..c15 x1 opened");
    assertThat(lost.notifications().get(0).summary())
        .contains("the change of tool from genai-perf may be the cause");
  }

  @Test
  void nightsOnWhichBothToolsRanGiveTheirOffset() {
    assertThat(judged(toolChange(2, 0.9, 0)).notifications()).isEmpty();
    assertThat(told(judged(toolChange(2, 0.9, 0.1))))
        .singleElement()
        .asString()
        .startsWith("c16..c17");
  }

  @Test
  void runsOfOlderCommitsNarrowTheRangeAndResolveNothing() {
    List<Run> runs = new ArrayList<>();
    for (int night = 0; night < 17; night++) {
      runs.add(
          nights
              .point("east", "A", 8, night, night < 12 ? 1 : 0.85)
              .label("commit_time", Bench.day(night).toString())
              .build());
    }
    for (int nth = 1; nth <= 5; nth++) {
      runs.add(
          nights
              .point("east", "A", 8, 17, nth < 5 ? 1 : 0.85)
              .at(Bench.day(17).plusSeconds(3600L * nth))
              .label("commit", "between" + nth)
              .label("commit_time", Bench.day(11).plusSeconds(3600L * nth).toString())
              .build());
    }
    assertThat(told(judged(runs)))
        .singleElement()
        .asString()
        .matches("between4..between5 x1 opened@1\\d");
  }

  @Test
  void twoEarlierBadNightsLetNoPlainLossPass() {
    List<Run> runs =
        nights.sweep(
            "east",
            "A",
            31,
            (night, load) -> Set.of(5, 19, 30).contains(night) ? 0.9 : 1,
            run -> run.label("node", "n1"));
    assertThat(judged(runs).series())
        .hasSize(6)
        .allSatisfy(series -> assertThat(series.verdicts()).containsEntry("suspect", 3L));
  }
}
