package dev.benchstream.analyze.judge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.benchstream.analyze.policy.Policies;
import dev.benchstream.analyze.policy.Policy;
import dev.benchstream.analyze.problem.Diagnosis;
import dev.benchstream.analyze.series.SeriesKeys;
import dev.benchstream.schemas.TestRuns;
import dev.benchstream.schemas.decision.Decision;
import dev.benchstream.schemas.problem.Loss;
import dev.benchstream.schemas.problem.Problem;
import dev.benchstream.schemas.problem.ProblemEvent;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.run.Selector;
import dev.benchstream.schemas.text.Json;
import dev.benchstream.schemas.verdict.Difference;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProblemLifeTest {
  private final Nights nights = new Nights();
  private final FleetBench bench = new FleetBench();

  private void loses(String cluster, String model, int night) {
    bench.runs.addAll(nights.sweep(cluster, model, 16, (n, load) -> n < night ? 1 : 0.8));
    bench.judge();
  }

  private String decide(Decision.Action action) {
    String id = "d" + bench.decisions.size();
    bench.decisions.add(new Decision(id, "oncall", bench.now, "why", action));
    bench.judge();
    return id;
  }

  private String merge(Problem from, Problem into) {
    return decide(
        new Decision.Merge(
            into.id(), Stream.concat(from.losses().stream(), into.losses().stream()).toList()));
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
            .toList(),
        null);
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
    String merge = merge(first, second);

    assertThat(bench.problems())
        .extracting(Problem::mergedInto, problem -> problem.incidents().size())
        .containsExactly(tuple(second.id(), 6), tuple(null, 12));
    Problem merged = bench.problems().get(1);
    assertThat(List.of(merged.lastGood().commit(), merged.firstBad().commit()))
        .containsExactly("c11", "c12");

    decide(new Decision.Revoke(merge));
    assertThat(bench.problems()).containsExactly(first, second);
  }

  @Test
  void aSplitLeavesTheIdWithWhatStays() {
    loses("east", "A", 12);
    Problem whole = bench.problems().get(0);
    decide(new Decision.Split(whole.id(), whole.losses().subList(0, 4)));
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

  @Test
  void aSplitNeverTakesTheIdOfAProblemThatWasMergedAway() {
    loses("east", "A", 12);
    loses("east", "B", 13);
    Problem kept = bench.problems().get(0);
    Problem gone = bench.problems().get(1);
    merge(gone, kept);
    decide(new Decision.Split(kept.id(), gone.losses().subList(0, 2)));
    assertThat(bench.problems())
        .extracting(Problem::state)
        .containsExactly(Problem.State.OPEN, Problem.State.MERGED, Problem.State.OPEN);

    Problem part = bench.problems().get(2);
    decide(new Decision.Revoke(merge(part, bench.problems().get(0))));
    assertThat(bench.problems()).hasSize(3).last().isEqualTo(part);
  }

  @Test
  void aMergedProblemKeepsWhatChangedInEachPart() {
    for (int night : List.of(12, 13)) {
      bench.runs.addAll(
          nights.sweep("east", "M" + night, 16, (n, load) -> n < night ? 1 : 0.8).stream()
              .map(
                  run ->
                      Nights.nightOf(run.time()) < night
                          ? run
                          : labelled(run, "flag" + night, "on"))
              .toList());
    }
    bench.judge();
    merge(bench.problems().get(0), bench.problems().get(1));
    assertThat(diagnosis(List.of()).changes())
        .extracting(Difference::field)
        .contains("flag12", "flag13");
  }

  private static Run labelled(Run run, String label, String value) {
    return new Decision.Relabel(1, List.of(run.id()), null, null, Map.of(label, value), List.of())
        .applyTo(run)
        .orElseThrow();
  }

  private List<Decision.Target> seen(String loss) {
    return List.of(new Decision.Target(loss, bench.losses.get(loss).place()));
  }

  @Test
  void itIsAcknowledgedOnlyWhenAllOfItIs() {
    loses("east", "A", 12);
    for (Loss loss : List.copyOf(bench.losses.values())) {
      assertThat(bench.problems().get(0).state()).isEqualTo(Problem.State.OPEN);
      decide(new Decision.Acknowledge(loss.series().id(), loss.incident(), seen(loss.id())));
    }
    assertThat(bench.problems().get(0).state()).isEqualTo(Problem.State.ACKNOWLEDGED);
  }

  @Test
  void oneThatFormatTwoShowedAsAcknowledgedStaysSoUntilItGrows() {
    loses("east", "A", 12);
    Loss loss = bench.losses.values().iterator().next();
    decide(new Decision.Acknowledge(loss.series().id(), loss.incident(), List.of()));
    ObjectNode stored = (ObjectNode) Json.tree(bench.problems().get(0));
    Problem then = Json.MAPPER.convertValue(stored.put("state", "acknowledged"), Problem.class);
    bench.problemEvents.add(
        new ProblemEvent("old", ProblemEvent.Type.ACKNOWLEDGED, true, bench.now, then));
    bench.judge();
    assertThat(bench.problems())
        .extracting(Problem::state)
        .containsExactly(Problem.State.ACKNOWLEDGED);
    loses("east", "B", 12);
    assertThat(bench.problems()).extracting(Problem::state).containsExactly(Problem.State.OPEN);
  }

  @Test
  void itsHeadlineIsWhatIsStillLost() {
    bench.runs.addAll(
        nights.series("east", "K", 30, night -> night < 12 ? 1 : night < 20 ? 0.7 : 0.9));
    bench.runs.addAll(nights.series("east", "L", 30, night -> night < 12 || night >= 18 ? 1 : 0.5));
    bench.judge();
    assertThat(bench.problems()).hasSize(1);
    assertThat(bench.problems().get(0).severityPercent()).isCloseTo(10, within(1.0));
    assertThat(diagnosis(List.of()).scope()).startsWith("K");
  }

  @Test
  void aSeriesThatJoinsAnAcceptedProblemBringsItsOwnHeadline() {
    bench.runs.addAll(nights.series("east", "K", 16, night -> night < 12 ? 1 : 0.5));
    bench.judge();
    Loss loss = bench.losses.values().iterator().next();
    decide(
        new Decision.Accept(loss.series().id(), loss.incident(), Bench.day(16), seen(loss.id())));
    bench.runs.addAll(nights.series("east", "L", 16, night -> night < 12 ? 1 : 0.9));
    bench.judge();
    assertThat(bench.told()).isEqualTo("opened resolved opened");
    assertThat(bench.problems().get(0).severityPercent()).isCloseTo(10, within(1.0));
  }

  /** One series that is changed from night 12 on. */
  private void changes(
      String cluster, String model, IntFunction<String> commit, UnaryOperator<TestRuns> change) {
    for (int night = 0; night < 16; night++) {
      TestRuns run =
          nights
              .point(cluster, model, 8, night, 1)
              .label("commit", commit.apply(night))
              .label("commit_time", Bench.day(night).toString());
      bench.runs.add((night < 12 ? run : change.apply(run)).build());
    }
    bench.judge();
  }

  @Test
  void lossesOfAnotherNatureOrAnotherCommitAreOtherProblems() {
    UnaryOperator<TestRuns> slower = run -> run.throughput(600);
    changes("east", "A", night -> "c" + night, slower);
    changes("east", "B", night -> "c" + night, slower);
    assertThat(bench.problems()).hasSize(1);
    changes("east", "errors", night -> "c" + night, run -> run.requests(100, 100));
    assertThat(bench.problems()).hasSize(2);
    changes("east", "new driver", night -> "old", slower);
    assertThat(bench.problems()).hasSize(3);
    changes("west", "A", night -> "other" + night, slower);
    assertThat(bench.problems()).hasSize(4);
  }

  @Test
  void aRerunOnASecondNodeIsNoLongerToldAsOneNode() {
    bench.runs.addAll(
        nights.sweep(
            "east",
            "A",
            13,
            (night, load) -> night < 12 ? 1 : 0.6,
            run -> run.label("node", "n1")));
    bench.judge();
    assertThat(diagnosis(List.of()).pointer()).contains("one node only");
    for (int load : Nights.LOADS) {
      bench.runs.add(
          nights
              .point("east", "A", load, 12, 0.6)
              .at(Bench.day(12).plusSeconds(7200 + load))
              .label("node", "n2")
              .label("build", "rerun")
              .build());
    }
    bench.judge();
    Diagnosis after = diagnosis(List.of());
    assertThat(after.pointer()).isEqualTo("Points to code: it came with a new commit on 2 nodes");
    assertThat(after.scope()).doesNotContain("node");
    assertThat(after.rerun()).isNull();
  }

  @Test
  void aRunFarPastItsWaiversBoundOpensItAndItSaysWhy() {
    bench.runs.addAll(nights.series("east", "K", 16, night -> night < 12 ? 1 : 0.9));
    decide(new Decision.Waive(Selector.ALL, List.of(), 15, "P-1", Bench.day(200)));
    assertThat(bench.problems().get(0).waived()).isTrue();
    bench.runs.add(nights.point("east", "K", 8, 16, 0.7).build());
    bench.judge();
    assertThat(bench.told()).isEqualTo("opened opened");
    assertThat(bench.problems().get(0).waived()).isFalse();
    assertThat(bench.problems().get(0).summary())
        .contains(
            "the waiver 'P-1' does not cover it: in the latest run", "past its bound of 15.0%");
  }

  @ParameterizedTest
  @CsvSource({
    "setting.http2, Points to the tool: it began when the benchmark's own setting.http2 changed",
    "setting.engine.overlap, Code or machines: it began when the server's setting.engine.overlap changed"
  })
  void aSettingThatChangedIsNotBlamedOnMachines(String setting, String pointer) {
    for (int night = 0; night < 16; night++) {
      bench.runs.add(
          nights
              .point("east", "A", 8, night, night < 12 ? 1 : 0.8)
              .label("commit", "same")
              .label(setting, "" + (night < 12))
              .build());
    }
    bench.judge();
    assertThat(diagnosis(List.of()).pointer()).isEqualTo(pointer);
  }

  @Test
  void aHeadlineThatPassesToASpikyFigureIsNoGrowth() {
    for (int night = 0; night < 22; night++) {
      bench.runs.add(
          nights.point("east", "A", 8, night, night >= 12 && night < 17 ? 0.85 : 1).build());
      bench.runs.add(
          nights
              .point("east", "B", 8, night, 1)
              .figure("time_to_first_token.p50", (night < 12 ? 80 : 200) + night % 3)
              .build());
      bench.now = Bench.day(100 + night);
      bench.judge();
    }
    assertThat(bench.problems())
        .singleElement()
        .extracting(Problem::summary)
        .asString()
        .startsWith("TTFT");
    assertThat(bench.told()).isEqualTo("opened");
  }

  @Test
  void seriesThatANewPolicyAddsToAProblemAreNoNews() {
    bench.policy = Policies.of("min_effect_percent: {output_token_throughput: 12}");
    loses("east", "A", 12);
    bench.runs.addAll(nights.sweep("east", "B", 16, (night, load) -> night < 12 ? 1 : 0.92));
    bench.judge();
    assertThat(bench.problems().get(0).incidents()).hasSize(6);

    bench.policy = Policy.DEFAULT;
    bench.now = bench.now.plusSeconds(7200);
    bench.judge();
    assertThat(bench.problems().get(0).incidents()).hasSize(12);
    assertThat(bench.told()).isEqualTo("opened");
  }
}
