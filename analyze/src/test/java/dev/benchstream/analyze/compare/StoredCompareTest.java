package dev.benchstream.analyze.compare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.benchstream.analyze.policy.Policy;
import dev.benchstream.schemas.TestRuns;
import dev.benchstream.schemas.metric.Figure;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.verdict.Comparison;
import dev.benchstream.schemas.verdict.Ruling;
import dev.benchstream.schemas.verdict.Series;
import dev.benchstream.schemas.verdict.SeriesStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Releases of three nights, each a sweep of eight loads with two repeats that share most noise. */
class StoredCompareTest {
  private static final double NOISE = 0.02;

  private static List<Run> release(Random random, String model, int firstDay, double speed) {
    List<Run> runs = new ArrayList<>();
    for (int day = firstDay; day < firstDay + 3; day++) {
      double night = Math.sqrt(0.4) * random.nextGaussian();
      for (int load = 1; load <= 8; load++) {
        double level = night + Math.sqrt(0.6) * random.nextGaussian();
        for (int repeat = 0; repeat < 2; repeat++) {
          runs.add(
              TestRuns.run(model + day + "-" + load + "-" + repeat)
                  .model(model)
                  .day(day)
                  .concurrency(load)
                  .label("build", "b" + day)
                  .throughput(
                      speed * 100 * load * Math.exp(NOISE * (level + 0.1 * random.nextGaussian())))
                  .build());
        }
      }
    }
    return runs;
  }

  private static Compare compare() {
    return new Compare(Policy.DEFAULT, Set.of(), learned());
  }

  private static Compare.Learned learned() {
    SeriesStatus.Level level =
        new SeriesStatus.Level(
            Figure.parse("output_token_throughput"), "tokens/sec", 100, 100 * NOISE, 5);
    return new Compare.Learned() {
      @Override
      public Optional<SeriesStatus> statusOf(Series series) {
        return Optional.of(
            new SeriesStatus(
                series, 60, null, null, null, List.of(level), List.of(), null, false, false, ""));
      }

      @Override
      public double offsetOf(Run run) {
        return "slow".equals(run.labels().get("node")) ? -Math.log(0.9) : 0;
      }
    };
  }

  private static List<ComparisonReport> trials(double speed) {
    Random random = new Random(1);
    return Stream.generate(
            () -> compare().judge(release(random, "m", 0, 1), release(random, "m", 3, speed)))
        .limit(300)
        .toList();
  }

  @Test
  void theIntervalHoldsTheTruthAndNoiseIsSeldomALoss() {
    List<ComparisonReport> reports = trials(1);

    assertThat(
            reports.stream()
                .filter(report -> report.overall().speed().direction() == Comparison.Direction.SAME)
                .count())
        .isBetween(280L, 298L);
    assertThat(reports.stream().filter(report -> report.verdict() == Ruling.REGRESSION).count())
        .isLessThan(6);
  }

  @Test
  void inAFleetOfFourHundredWorkloadsOnlyTheRealLossIsOne() {
    Random random = new Random(2);
    for (int trial = 0; trial < 5; trial++) {
      List<Run> before = new ArrayList<>();
      List<Run> after = new ArrayList<>();
      for (int model = 0; model < 50; model++) {
        before.addAll(release(random, "m" + model + "-", 0, 1));
        after.addAll(release(random, "m" + model + "-", 3, model == 7 ? 0.88 : 1));
      }

      assertThat(compare().judge(before, after).points())
          .filteredOn(
              point -> point.verdict() == Ruling.REGRESSION || point.verdict() == Ruling.IMPROVED)
          .hasSize(8)
          .allMatch(point -> point.series().name().startsWith("m7-"));
    }
  }

  @Test
  void aLossOfFivePercentShowsInTheOverallChange() {
    List<ComparisonReport> reports = trials(0.95);

    assertThat(
            reports.stream()
                .filter(
                    report -> report.overall().speed().direction() == Comparison.Direction.WORSE)
                .count())
        .isGreaterThan(270);
    assertThat(
            reports.stream()
                .mapToDouble(report -> report.overall().speed().changePercent())
                .average()
                .orElseThrow())
        .isCloseTo(-5, within(0.2));
  }

  @Test
  void aReleaseIsNotBlamedForItsNode() {
    for (String node : List.of("slow", "usual")) {
      List<List<Run>> sides =
          Stream.of(0, 3)
              .map(
                  first ->
                      IntStream.range(first, first + 3)
                          .mapToObj(
                              day ->
                                  TestRuns.run("r" + day)
                                      .day(day)
                                      .label("build", "b" + day)
                                      .label("node", first == 0 ? "usual" : node)
                                      .throughput((first == 0 ? 100 : 90) + 0.1 * (day % 3))
                                      .build())
                          .toList())
              .toList();
      assertThat(compare().judge(sides.get(0), sides.get(1)).verdict())
          .isEqualTo(node.equals("slow") ? Ruling.PASS : Ruling.REGRESSION);
    }
  }

  private static List<Run> builds(int firstDay, String speeds) {
    String[] each = speeds.split(" ");
    return IntStream.range(0, each.length)
        .mapToObj(
            i ->
                TestRuns.run("r" + (firstDay + i))
                    .day(firstDay + i)
                    .requests(each[i].endsWith("!") ? 150 : 200, each[i].endsWith("!") ? 50 : 0)
                    .throughput(Double.parseDouble(each[i].replace("!", "")) + 0.5 * (i % 3))
                    .build())
        .toList();
  }

  @ParameterizedTest
  @CsvSource({
    "100 100 100 100 100 100, 100 100 100 100 100 100 100 70 70 70 70 70, REGRESSION",
    "100 100 100 100 100 100, 100 100 100 100 100 100 100 100 100 100 80 80, REGRESSION",
    "100 100 100 100 100 100, 100 100 100 100 100 100 70, SUSPECT",
    "100 100 100 100 100 100, 100 100 100 70 100 100 100, PASS",
    "100 100 100 100 100 100, 70 70 70 70 70 100 100 100, PASS",
    "100 100 100 100 100 100, 100 100 100 120 120 120 80 80 80, REGRESSION",
    "100 100 100 100 100 100, 100! 100! 100! 100 100 100, PASS",
    "100 100 100 100 100 100, 100 100 100 100 100 100!, REGRESSION",
    "80 80 80 80 80 100 100 100, 80 80 80 80, REGRESSION",
    "100 100 100 100 100 80, 80 80 80 80, REGRESSION"
  })
  void aSideStandsForWhereItEnded(String baseline, String candidate, Ruling verdict) {
    assertThat(
            compare()
                .judge(
                    PresentLevel.of(builds(0, baseline), Policy.DEFAULT, learned()),
                    PresentLevel.of(builds(20, candidate), Policy.DEFAULT, learned()))
                .verdict())
        .isEqualTo(verdict);
  }
}
