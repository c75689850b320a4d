package dev.benchstream.analyze.judge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.benchstream.analyze.internal.problem.Diagnosis;
import dev.benchstream.analyze.policy.Policy;
import dev.benchstream.analyze.series.SeriesKeys;
import dev.benchstream.schemas.Decision;
import dev.benchstream.schemas.Run;
import dev.benchstream.schemas.Selector;
import dev.benchstream.schemas.TestRuns;
import dev.benchstream.schemas.internal.Problem;
import dev.benchstream.schemas.internal.Regrouping;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ProblemLifeTest {
  private final Nights nights = new Nights();
  private final FleetBench bench = new FleetBench();

  private void loses(String cluster, String model, int night) {
    bench.runs.addAll(nights.sweep(cluster, model, 16, (n, load) -> n < night ? 1 : 0.8));
    bench.judge();
  }

  private void regroup(Regrouping.Kind kind, Problem kept, List<String> losses) {
    bench.regroupings.add(
        new Regrouping(
            "g" + bench.regroupings.size(), "oncall", bench.now, "why", kind, kept.id(), losses));
    bench.judge();
  }

  private Diagnosis diagnosis(List<Run> unmoved) {
    return Diagnosis.of(
        List.copyOf(bench.losses.values()),
        unmoved.stream()
            .map(
                run ->
                    new Diagnosis.Unmoved(
                        SeriesKeys.of(run, Policy.DEFAULT), run.labels().get("node")))
            .distinct()
            .toList());
  }

  @Test
  void growthIsToldAtMostOnceAnHour() {
    loses("east", "A", 12);
    loses("west", "A", 12);
    bench.now = bench.now.plusSeconds(3599);
    loses("east", "B", 12);
    assertThat(bench.told()).isEqualTo("opened");
    bench.now = bench.now.plusSeconds(1);
    bench.judge();
    assertThat(bench.told()).isEqualTo("opened updated");
    bench.now = bench.now.plusSeconds(7200);
    bench.judge();
    assertThat(bench.told()).isEqualTo("opened updated");
    assertThat(bench.problems())
        .singleElement()
        .satisfies(problem -> assertThat(problem.incidents()).hasSize(18));
  }

  @Test
  void neighbouringNightsAreTwoProblemsThatPeopleCanMergeAndPartAgain() {
    loses("east", "A", 12);
    loses("east", "B", 13);
    Problem first = bench.problems().get(0);
    Problem second = bench.problems().get(1);
    regroup(
        Regrouping.Kind.MERGE,
        second,
        Stream.concat(first.losses().stream(), second.losses().stream()).toList());
    assertThat(bench.problems())
        .extracting(Problem::mergedInto, problem -> problem.incidents().size())
        .containsExactly(tuple(second.id(), 6), tuple(null, 12));
    Problem merged = bench.problems().get(1);
    assertThat(List.of(merged.lastGood().commit(), merged.firstBad().commit()))
        .containsExactly("c11", "c13");

    bench.regroupings.clear();
    bench.judge();
    assertThat(bench.problems()).containsExactly(first, second);
  }

  @Test
  void aSplitLeavesTheIdWithWhatStays() {
    loses("east", "A", 12);
    Problem whole = bench.problems().get(0);
    regroup(Regrouping.Kind.SPLIT, whole, whole.losses().subList(0, 4));
    assertThat(bench.problems())
        .extracting(Problem::losses)
        .containsExactly(whole.losses().subList(4, 6), whole.losses().subList(0, 4));
  }

  @Test
  void aWaiverAndItsEndAreEachToldOnce() {
    loses("east", "A", 12);
    bench.decisions.add(
        new Decision(
            "w",
            "oncall",
            Bench.day(16),
            "why",
            new Decision.Waive(Selector.ALL, List.of(), 30, "P-1", Bench.day(101))));
    bench.judge();
    bench.now = Bench.day(101);
    bench.judge();
    assertThat(bench.told()).isEqualTo("opened waived opened");
  }

  @Test
  void aBackfillsProblemIsToldToNobody() {
    bench.runs.addAll(
        nights.sweep("east", "A", 16, (night, load) -> night < 12 ? 1 : 0.8, TestRuns::backfill));
    bench.judge();
    assertThat(bench.problems()).hasSize(1);
    assertThat(bench.told()).isEmpty();
  }

  @Test
  void whatDidNotMoveTellsCodeFromMachines() {
    loses("east", "A", 12);
    Diagnosis alone = diagnosis(List.of());
    assertThat(alone.scope()).isEqualTo("6 series of A on east, at loads 1 to 128");
    assertThat(alone.pointer()).isEqualTo("Points to code: it came with a new commit on 6 nodes");
    Diagnosis spared = diagnosis(nights.sweep("west", "A", 1, (night, load) -> 1));
    assertThat(spared.pointsTo()).isEqualTo(Diagnosis.Suspect.MACHINES);
    assertThat(spared.spared()).isEqualTo("6 series of A on west, at loads 1 to 128");
  }

  @Test
  void aLossWithNoNewCommitPointsToMachines() {
    bench.runs.addAll(
        nights.sweep(
            "east",
            "A",
            16,
            (night, load) -> night < 12 ? 1 : 0.8,
            run -> run.label("commit", "same")));
    bench.judge();
    assertThat(diagnosis(List.of()).pointer())
        .isEqualTo("Points to machines: the same commit was good before");
  }
}
