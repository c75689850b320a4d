package dev.benchstream.analyze.judge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import dev.benchstream.analyze.history.MemoryFleet;
import dev.benchstream.analyze.loss.Assessment;
import dev.benchstream.analyze.node.NodeReport;
import dev.benchstream.analyze.node.Pools;
import dev.benchstream.analyze.policy.Policies;
import dev.benchstream.analyze.policy.Policy;
import dev.benchstream.analyze.problem.Diagnosis;
import dev.benchstream.analyze.series.SeriesKeys;
import dev.benchstream.schemas.SimulatedPool;
import dev.benchstream.schemas.decision.Decision;
import dev.benchstream.schemas.problem.Problem;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.verdict.Ruling;
import dev.benchstream.schemas.verdict.Verdict;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Sweeps that each take one node of a pool for a night. */
class NodesTest {
  private static final int SLOW_FROM = 25;

  private final SimulatedPool pool = new SimulatedPool(1, 6, 0.03);
  private final FleetBench bench = new FleetBench();

  private void judge(List<Run> runs) {
    bench.runs.addAll(runs);
    bench.judge();
  }

  private static SimulatedPool.Speed slowNode(int until) {
    return (model, night, node) -> node == 0 && night >= SLOW_FROM && night < until ? 0.88 : 1;
  }

  private List<Problem> active() {
    return bench.problems().stream().filter(problem -> problem.state().active()).toList();
  }

  private List<Verdict> verdictsOf(List<Run> runs) {
    return runs.stream().map(run -> bench.verdicts.get(run.id())).toList();
  }

  private NodeReport report(String node) {
    MemoryFleet fleet = new MemoryFleet(SeriesKeys.group(bench.runs, bench.policy), List.of());
    Instant latest = fleet.lastVisit("east").orElseThrow();
    return NodeReport.of(
        "east", new Pools().asOf("east", latest, fleet).nodes().get(node), latest, false, null);
  }

  @Test
  void eachNodesOffsetIsLearnedAndANewOnesIsUnknown() {
    judge(pool.nights(0, 30, SimulatedPool.Speed.STEADY));
    List<Run> onNewNode = pool.job(0, 30, 99, 0.96);
    judge(onNewNode);

    IntStream.range(0, 6)
        .forEach(
            node ->
                assertThat(report("n" + node).offsetPercent())
                    .isCloseTo(pool.percentOf(node), within(1.0)));
    assertThat(report("n99").offsetPercent()).isNull();
    assertThat(report("n99").state()).isEqualTo(NodeReport.State.UNKNOWN);
    assertThat(verdictsOf(onNewNode)).extracting(Verdict::verdict).containsOnly(Ruling.PASS);
    assertThat(bench.problems()).isEmpty();
  }

  @Test
  void aLossWithinThePoolsSpreadIsToldByItsThirdNight() {
    judge(pool.nights(0, 33, (model, night, node) -> model == 0 && night >= 30 ? 0.95 : 1));

    assertThat(bench.problems())
        .singleElement()
        .satisfies(
            problem -> {
              assertThat(problem.firstBad().commit()).isEqualTo("c30");
              assertThat(problem.models()).containsExactly("m0");
              assertThat(problem.nodes()).isEmpty();
            });
  }

  @Test
  void aCollapseOnOneNodeIsToldThatNightAndAsksForARerun() {
    judge(pool.nights(0, 21, (model, night, node) -> model == 0 && night == 20 ? 0.7 : 1));
    assertThat(bench.told()).isEqualTo("opened");
    assertThat(rerun())
        .matches("only one node, n\\d, has seen this, so a rerun on another node is wanted");

    judge(
        IntStream.range(0, 2)
            .mapToObj(node -> pool.job(0, 21 + node, node, 0.7))
            .flatMap(List::stream)
            .toList());
    assertThat(bench.told()).isEqualTo("opened");
    assertThat(rerun()).isNull();
  }

  private String rerun() {
    return Diagnosis.of(List.copyOf(bench.losses.values()), List.of(), null).rerun();
  }

  @Test
  void aNodeThatStaysSlowIsOneProblemThatBlamesNoCommitAndLowersNoBaseline() {
    judge(pool.nights(0, SLOW_FROM, slowNode(99)));
    Map<String, Double> before = levels();
    for (int night = SLOW_FROM; night < 45; night++) {
      judge(pool.nights(night, night + 1, slowNode(99)));
    }

    assertThat(bench.told()).isEqualTo("opened");
    assertThat(bench.problems())
        .singleElement()
        .satisfies(
            problem -> {
              assertThat(problem.nodes()).containsExactly("n0");
              assertThat(problem.summary()).contains("node n0");
              assertThat(problem.firstBad().commit()).isNull();
            });
    assertThat(report("n0").state()).isEqualTo(NodeReport.State.SLOW);
    levels()
        .forEach(
            (series, level) -> assertThat(level / before.get(series)).isCloseTo(1, within(0.015)));
  }

  private Map<String, Double> levels() {
    return bench.statuses.values().stream()
        .collect(
            Collectors.toMap(
                status -> status.series().id(), status -> status.levels().get(0).baseline()));
  }

  @Test
  void aSlowNodesProblemEndsWhenItIsWell() {
    judge(pool.nights(0, 38, slowNode(38)));
    assertThat(active()).hasSize(1);
    judge(pool.nights(38, 48, slowNode(38)));

    assertThat(bench.told()).isEqualTo("opened resolved");
    assertThat(report("n0").state()).isEqualTo(NodeReport.State.WELL);
  }

  @Test
  void aSlowNodesProblemEndsWhenItIsRetired() {
    judge(pool.nights(0, 38, slowNode(99)));
    assertThat(active()).hasSize(1);
    bench.decisions.add(
        new Decision(
            "d", "oncall", Bench.day(38), "drained", new Decision.RetireNode("east", "n0")));
    bench.judge();

    assertThat(active()).isEmpty();
  }

  @Test
  void aBadCommitIsStillFoundWhileANodeIsSlow() {
    judge(
        pool.nights(
            0,
            44,
            (model, night, node) ->
                slowNode(99).of(model, night, node) * (model == 1 && night >= 40 ? 0.9 : 1)));

    assertThat(active())
        .extracting(Problem::nodes, problem -> problem.firstBad().commit())
        .containsExactlyInAnyOrder(tuple(List.of("n0"), null), tuple(List.of(), "c40"));
  }

  @Test
  void aSlowNodeBreaksNoSloInTheCodesName() {
    judge(pool.nights(0, 38, slowNode(99)));
    bench.policy = Policies.of("slos: [inter_token_latency.p50<12.5ms]");
    List<Run> onSlowNode = pool.job(0, 38, 0, 0.75 * Math.exp(-pool.percentOf(0) / 100) / 0.97);
    judge(onSlowNode);

    assertThat(verdictsOf(onSlowNode))
        .allSatisfy(
            verdict -> {
              assertThat(verdict.verdict()).isEqualTo(Ruling.SUSPECT);
              assertThat(verdict.reason()).containsIgnoringCase("node n0");
            });
  }

  @Test
  void aChangeIsNotBlockedForItsSlowNodeNorLetThroughByACollapse() {
    List<Run> history = new ArrayList<>(pool.nights(0, 38, slowNode(99)));
    assertThat(gated(history, IntStream.range(0, 3).mapToObj(nth -> pool.job(0, 38, 0, 0.88))))
        .containsOnly(Ruling.SUSPECT);

    history.addAll(pool.job(0, 38, 1, 0.6));
    assertThat(gated(history, IntStream.range(2, 5).mapToObj(node -> pool.job(0, 39, node, 0.85))))
        .containsOnly(Ruling.REGRESSION);
  }

  private static List<Ruling> gated(List<Run> history, Stream<List<Run>> jobs) {
    return SimulatedSeries.trial(history)
        .of(SeriesKeys.group(jobs.flatMap(List::stream).toList(), Policy.DEFAULT))
        .values()
        .stream()
        .map(Assessment::ruling)
        .toList();
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.95, 0.9, 0.7})
  void aLabelThatIsAlwaysTheSameChangesNoVerdict(double speed) {
    SimulatedPool.Speed step = (model, night, node) -> night < 15 ? 1 : speed;
    judge(new SimulatedPool(2, 1, 0).nights(0, 20, step));
    FleetBench unlabelled = new FleetBench();
    unlabelled.runs.addAll(new SimulatedPool(2, 1, 0).unlabelled().nights(0, 20, step));
    unlabelled.judge();

    assertThat(bench.told()).isEqualTo("opened");
    unlabelled.verdicts.forEach(
        (run, verdict) ->
            assertThat(bench.verdicts.get(run).comparisons()).isEqualTo(verdict.comparisons()));
  }

  @Test
  void neitherArrivalOrderNorCheckpointsChangeWhatIsFound() {
    List<Run> runs =
        new ArrayList<>(
            pool.nights(
                0,
                42,
                (model, night, node) ->
                    slowNode(36).of(model, night, node) * (model == 2 && night >= 32 ? 0.92 : 1)));
    judge(runs);

    FleetBench nightly = new FleetBench();
    nightly.keepsCheckpoints = true;
    FleetBench shuffled = new FleetBench();
    int night = SimulatedPool.MODELS * SimulatedPool.LOADS.size();
    for (int from = 0; from < runs.size(); from += night) {
      nightly.runs.addAll(runs.subList(from, from + night));
      nightly.judge();
    }
    Collections.shuffle(runs, new Random(3));
    for (int from = 0; from < runs.size(); from += 7 * night) {
      shuffled.runs.addAll(runs.subList(from, from + 7 * night));
      shuffled.judge();
    }

    assertThat(bench.grouping()).hasSize(2);
    for (FleetBench other : List.of(nightly, shuffled)) {
      assertThat(other.verdicts).isEqualTo(bench.verdicts);
      assertThat(other.grouping()).isEqualTo(bench.grouping());
    }
  }
}
