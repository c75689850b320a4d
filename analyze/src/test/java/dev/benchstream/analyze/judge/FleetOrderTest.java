package dev.benchstream.analyze.judge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchstream.analyze.policy.Policy;
import dev.benchstream.analyze.series.SeriesKeys;
import dev.benchstream.schemas.TestRuns;
import dev.benchstream.schemas.decision.Decision;
import dev.benchstream.schemas.run.Finding;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.run.Selector;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Neither the order of arrival nor the use of checkpoints changes what is found in the end. */
class FleetOrderTest {
  private static final int NIGHTS = 26;

  /** Two sweeps and two lone series with steps, one-offs, repeats, errors and pull requests. */
  private static List<Run> eventful(Random random) {
    Nights nights = new Nights();
    List<Run> runs = new ArrayList<>();
    double level = 1;
    for (int night = 0; night < NIGHTS; night++) {
      if (night > 7 && random.nextInt(5) == 0) {
        level = List.of(1.0, 1.0, 0.95, 0.8, 0.65).get(random.nextInt(5));
      }
      double tonight = level * (random.nextInt(15) == 0 ? 0.7 : 1);
      for (String cluster : List.of("east", "west")) {
        for (int load : List.of(1, 8, 64, 256)) {
          for (int repeat = random.nextInt(8) / 3; repeat < 2; repeat++) {
            TestRuns run =
                nights
                    .point(cluster, load == 256 ? "lone" : "A", load, night, tonight)
                    .at(Bench.day(night).plusSeconds(load + 400L * repeat));
            runs.add(
                (switch (random.nextInt(40)) {
                      case 0 -> run.requests(180, 20);
                      case 1 -> run.finding(Finding.TRUNCATED);
                      case 2 -> run.label("pr", "7");
                      default -> run;
                    })
                    .build());
          }
        }
      }
    }
    runs.sort(Run.BY_TIME);
    return runs;
  }

  private static FleetBench atOnce(List<Run> runs, List<Decision> decisions) {
    FleetBench bench = new FleetBench();
    bench.runs.addAll(runs);
    bench.decisions.addAll(decisions);
    bench.judge();
    return bench;
  }

  private static void assertSame(FleetBench actual, FleetBench expected) {
    assertThat(actual.verdicts).isEqualTo(expected.verdicts);
    assertThat(actual.statuses).isEqualTo(expected.statuses);
    assertThat(actual.grouping()).isEqualTo(expected.grouping()).isNotEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4})
  void arrivalOrderChangesNoVerdictAndNoProblem(int seed) {
    Random random = new Random(seed);
    List<Run> runs = eventful(random);
    FleetBench expected = atOnce(runs, List.of());
    Collections.shuffle(runs, random);
    FleetBench shuffled = new FleetBench();
    for (Run run : runs) {
      shuffled.runs.add(run);
      if (random.nextInt(30) == 0) {
        shuffled.judge();
      }
    }
    shuffled.judge();
    assertSame(shuffled, expected);
  }

  @ParameterizedTest
  @ValueSource(ints = {5, 6, 7, 8})
  void takingUpFromCheckpointsFindsTheSameAndReadsOnlyTheLastNights(int seed) {
    Random random = new Random(seed);
    List<Run> runs = eventful(random);
    String series = SeriesKeys.of(runs.get(0), Policy.DEFAULT).id();
    List<Decision> decisions =
        List.of(
            new Decision(
                "a",
                "oncall",
                Bench.day(18),
                "why",
                new Decision.Accept(series, "any", Bench.day(18), List.of())),
            new Decision(
                "w",
                "oncall",
                Bench.day(15),
                "why",
                new Decision.Waive(
                    Selector.parse("cluster=west"), List.of(), 25, "P-1", Bench.day(22))));
    FleetBench nightly = new FleetBench();
    nightly.keepsCheckpoints = true;
    nightly.decisions.addAll(decisions);
    for (Run run : runs) {
      nightly.runs.add(run);
      if (random.nextInt(8) == 0) {
        nightly.judge();
      }
    }
    nightly.judge();
    assertSame(nightly, atOnce(runs, decisions));
    nightly.runsRead = 0;
    nightly.judge();
    assertThat(nightly.runsRead).isLessThan(4 * runs.size() / NIGHTS);
  }

  @Test
  void tooManyVerdictsForOnePassComeInSeveral() {
    List<Run> runs = eventful(new Random(9));
    FleetBench inParts = new FleetBench();
    inParts.keepsCheckpoints = true;
    inParts.mostVerdicts = 20;
    inParts.runs.addAll(runs);
    inParts.judge();
    FleetBench expected = atOnce(runs, List.of());
    assertSame(inParts, expected);
    assertThat(inParts.events).isEqualTo(expected.events);
  }
}
