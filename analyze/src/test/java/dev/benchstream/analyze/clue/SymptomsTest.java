package dev.benchstream.analyze.clue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.benchstream.analyze.backtest.Backtest;
import dev.benchstream.analyze.compare.Compare;
import dev.benchstream.analyze.compare.ComparisonReport;
import dev.benchstream.analyze.policy.Policy;
import dev.benchstream.analyze.problem.PastProblem;
import dev.benchstream.analyze.stats.RunStatistics;
import dev.benchstream.schemas.TestRuns;
import dev.benchstream.schemas.event.Request;
import dev.benchstream.schemas.event.RequestBuilder;
import dev.benchstream.schemas.metric.Distribution;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.metric.Slice;
import dev.benchstream.schemas.metric.Telemetry;
import dev.benchstream.schemas.run.Run;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.function.ToDoubleBiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SymptomsTest {
  private static final int ONSET = 15;

  private final Random random = new Random(5);

  private static Run with(TestRuns plain, Map<String, Distribution> more) {
    Run run = plain.requests(200, 0).build();
    Map<String, Distribution> metrics = new HashMap<>(run.metrics());
    metrics.putAll(more);
    return run.edit().metrics(metrics).build();
  }

  private static Map<String, Distribution> reading(Telemetry figure, double value) {
    return Map.of(figure.key(), Distribution.outsideCatalogue(figure.unit(), value, null));
  }

  private TestRuns night(int night, int repeat) {
    return TestRuns.run(night + "/" + repeat)
        .at(TestRuns.DAY_ZERO.plus(Duration.ofDays(night).plusMinutes(repeat)))
        .label("commit", "c" + night)
        .throughput((night < ONSET ? 1000 : 800) + random.nextGaussian());
  }

  /** Of a series that is slower from the onset, with three repeats a night that share a reading. */
  private List<String> clues(Telemetry figure, IntToDoubleFunction byNight) {
    List<Run> runs = new ArrayList<>();
    for (int night = 0; night < 20; night++) {
      Map<String, Distribution> shared = reading(figure, byNight.applyAsDouble(night));
      for (int repeat = 0; repeat < 3; repeat++) {
        runs.add(with(night(night, repeat), shared));
      }
    }
    Backtest backtest = Backtest.of(runs, Policy.DEFAULT);
    assertThat(backtest.problems().get(0).symptoms().clues())
        .hasSameSizeAs(backtest.notifications().get(0).clues());
    return backtest.notifications().get(0).clues().stream().map(Clue::text).toList();
  }

  @Test
  void whatMovedAtTheOnsetIsToldInWords() {
    assertThat(clues(Telemetry.PREEMPTIONS, night -> night < ONSET ? 0 : 40))
        .containsExactly("preemptions went from 0 to 40 a run");
    assertThat(clues(Telemetry.PREFIX_CACHE_HIT_RATE, night -> night < ONSET ? 0.62 : 0.1))
        .containsExactly("prefix-cache hits went from 62% to 10%");
    assertThat(clues(Telemetry.GPU_CLOCK, night -> night < ONSET ? 1980 : 1410))
        .containsExactly("GPU clock went from 1980 to 1410 MHz");
  }

  @Test
  void anEarlierSpellDoesNotHideItsReturn() {
    assertThat(
            clues(
                Telemetry.PREEMPTIONS,
                night -> night >= ONSET || (night > 2 && night < 8) ? 40 : 0))
        .hasSize(1);
  }

  @Test
  void whatMovedAtAnotherTimeOrAlwaysDoesIsNoClue() {
    assertThat(clues(Telemetry.PREEMPTIONS, night -> night < ONSET - 2 ? 0 : 40)).isEmpty();
    assertThat(clues(Telemetry.PREEMPTIONS, night -> night % 4 == 3 ? 40 : 0)).isEmpty();
    assertThat(clues(Telemetry.GPU_POWER, night -> 400 + 10 * night)).isEmpty();
    assertThat(clues(Telemetry.GPU_CLOCK, night -> night < ONSET ? 1980 : 1975)).isEmpty();
  }

  @Test
  void anOlderCommitThatIsMeasuredLaterCountsForItsOwnSide() {
    BiFunction<TestRuns, Integer, TestRuns> committed =
        (run, hour) ->
            run.label("commit_time", TestRuns.DAY_ZERO.plus(Duration.ofHours(hour)).toString());
    List<Run> runs = new ArrayList<>();
    for (int night = 0; night < 18; night++) {
      runs.add(
          with(
              committed.apply(night(night, 0), 24 * night),
              reading(Telemetry.PREEMPTIONS, night < ONSET ? 0 : 40)));
    }
    for (int step = 1; step <= 4; step++) {
      TestRuns older =
          night(0, step)
              .at(TestRuns.DAY_ZERO.plus(Duration.ofDays(17).plusHours(4L * step)))
              .label("commit", "mid" + step);
      runs.add(
          with(committed.apply(older, 24 * (ONSET - 1) + step), reading(Telemetry.PREEMPTIONS, 0)));
    }

    PastProblem problem = Backtest.of(runs, Policy.DEFAULT).problems().get(0);

    assertThat(problem.lastGood().commit()).isEqualTo("mid4");
    assertThat(problem.symptoms().clues())
        .extracting(Clue::text)
        .containsExactly("preemptions went from 0 to 40 a run");
  }

  private int clear(int before, int after, double move) {
    int clear = 0;
    for (int trial = 0; trial < 10_000; trial++) {
      List<Double> earlier = Stream.generate(random::nextGaussian).limit(before).toList();
      List<Double> later =
          Stream.generate(() -> move + random.nextGaussian()).limit(after).toList();
      clear += LevelChange.of(earlier, later, 0.1, 1).clear() ? 1 : 0;
    }
    return clear;
  }

  @ParameterizedTest
  @CsvSource({"1,1,9000", "3,3,9000", "6,1,6000", "15,1,9000", "15,3,9500"})
  void noiseIsSeldomAChangeAndTenDeviationsMostlyAre(int before, int after, int found) {
    int wobbles = clear(before, after, 0);
    int moves = clear(before, after, 10);
    assertThat(wobbles).isLessThan(50);
    assertThat(moves).isGreaterThan(found);
  }

  /**
   * 400 requests of 100 to 12,000 tokens, in conversations of four turns, on a night of its own
   * mood.
   */
  private Run measured(int night, ToDoubleBiFunction<Double, Integer> slowdown) {
    RunStatistics statistics = new RunStatistics();
    double mood = Math.exp(0.03 * random.nextGaussian());
    for (int id = 0; id < 400; id++) {
      double tokens = 100 * Math.pow(120, random.nextDouble());
      double millis = mood * (50 + tokens / 10) * Math.exp(0.2 * random.nextGaussian());
      statistics.add(
          new RequestBuilder(id)
              .prompt(null, id % 4)
              .set(Metric.INPUT_SEQUENCE_LENGTH, tokens)
              .set(
                  Metric.TIME_TO_FIRST_TOKEN,
                  millis * (night < ONSET ? 1 : slowdown.applyAsDouble(tokens, id % 4)))
              .build());
    }
    return with(night(night, 0), Map.of()).edit().slices(statistics.slices()).build();
  }

  private List<SliceLoss> slices(ToDoubleBiFunction<Double, Integer> slowdown) {
    List<Run> runs = IntStream.range(0, 20).mapToObj(night -> measured(night, slowdown)).toList();
    return Backtest.of(runs, Policy.DEFAULT).problems().get(0).symptoms().slices();
  }

  @Test
  void theRequestsThatGotSlowerAreNamed() {
    assertThat(slices((tokens, turn) -> tokens > 4000 ? 1.38 : 1))
        .singleElement()
        .satisfies(
            loss -> {
              assertThat(loss.text())
                  .matches("prompts over 4,000 tokens: TTFT \\d+% worse; the others unchanged");
              assertThat(loss.changePercent()).isCloseTo(38, within(7.0));
            });
    assertThat(slices((tokens, turn) -> tokens <= 500 ? 2 : 1.3).get(0).text())
        .matches("prompts up to 500 tokens: TTFT \\d+% worse; the others \\d\\d% worse");
    assertThat(slices((tokens, turn) -> turn > 0 ? 2.5 : 1).get(0).text())
        .startsWith("turns after the first: TTFT");
  }

  @Test
  void aLossOfAllRequestsAlikeOrAGainOfSomeNamesNone() {
    assertThat(slices((tokens, turn) -> 1.4)).isEmpty();
    assertThat(slices((tokens, turn) -> tokens > 4000 ? 0.5 : 1)).isEmpty();
  }

  @Test
  void compareShowsBothAndOwnsUpToUnknownNoise() {
    IntFunction<List<Run>> side =
        night -> {
          List<Slice> slices = measured(night, (tokens, turn) -> tokens > 4000 ? 1.6 : 1).slices();
          Run run = with(night(night, 0), reading(Telemetry.PREEMPTIONS, night < ONSET ? 0 : 40));
          return List.of(run.edit().slices(slices).build());
        };

    ComparisonReport.Point point =
        new Compare(Policy.DEFAULT, Set.of())
            .judge(side.apply(0), side.apply(ONSET))
            .points()
            .get(0);

    assertThat(point.clues())
        .singleElement()
        .satisfies(clue -> assertThat(clue.text()).contains("too few runs"));
    assertThat(point.slices())
        .singleElement()
        .satisfies(loss -> assertThat(loss.over()).isEqualTo(4000));
  }

  @Test
  void slicesAreGeometricMeansInAnyOrderAndAbsentForRequestsThatAreAlike() {
    List<Request> requests =
        List.of(
            request(1, 4000, 10), request(2, 2001, 1000), request(3, 4001, 7), request(4, 5000, 0));
    RunStatistics forward = new RunStatistics();
    RunStatistics backward = new RunStatistics();
    RunStatistics alike = new RunStatistics();
    requests.forEach(forward::add);
    IntStream.of(3, 2, 1, 0).mapToObj(requests::get).forEach(backward::add);
    requests.subList(0, 2).forEach(alike::add);

    assertThat(forward.slices())
        .isEqualTo(backward.slices())
        .extracting(Slice::over)
        .containsExactly(2000, 4000);
    assertThat(forward.slices().get(0).geometricMean()).isCloseTo(100, within(1e-3));
    assertThat(alike.slices()).isEmpty();
  }

  @Test
  void aWorkloadThatPassedHasNoClueOfUnknownNoise() {
    List<Run> cool = List.of(with(night(0, 0), reading(Telemetry.GPU_TEMPERATURE, 55)));
    List<Run> warm = List.of(with(night(1, 0), reading(Telemetry.GPU_TEMPERATURE, 70)));

    assertThat(Symptoms.between(cool, warm).clues()).hasSize(1);
    assertThat(new Compare(Policy.DEFAULT, Set.of()).judge(cool, warm).points().get(0).clues())
        .isEmpty();
  }

  private static Request request(int id, double tokens, double millis) {
    return new RequestBuilder(id)
        .set(Metric.INPUT_SEQUENCE_LENGTH, tokens)
        .set(Metric.TIME_TO_FIRST_TOKEN, millis)
        .build();
  }
}
