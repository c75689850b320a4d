package dev.benchstream.analyze.gate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchstream.analyze.compare.ComparisonReport;
import dev.benchstream.analyze.detect.Robust;
import dev.benchstream.analyze.history.MemoryFleet;
import dev.benchstream.analyze.judge.Nights;
import dev.benchstream.analyze.node.Visit;
import dev.benchstream.analyze.policy.Policy;
import dev.benchstream.analyze.series.RunLabels;
import dev.benchstream.analyze.series.SeriesKeys;
import dev.benchstream.schemas.TestRuns;
import dev.benchstream.schemas.decision.Decision;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.run.Selector;
import dev.benchstream.schemas.verdict.Ruling;
import dev.benchstream.schemas.verdict.Series;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GateTest {
  private final List<Run> stored = new ArrayList<>();
  private final List<Decision> decisions = new ArrayList<>();
  private int day;

  private final Gate gate =
      new Gate(
          Policy.DEFAULT,
          new Gate.Archive() {
            private List<Run> runsOf(Series series) {
              return SeriesKeys.group(stored, Policy.DEFAULT).getOrDefault(series, List.of());
            }

            @Override
            public List<Series> relativesOf(Series series) {
              return List.copyOf(SeriesKeys.group(stored, Policy.DEFAULT).keySet());
            }

            @Override
            public List<Visit> visits(String cluster, Instant from, Instant to) {
              return fleet().visits(cluster, from, to);
            }

            @Override
            public Optional<Instant> lastVisit(String cluster) {
              return fleet().lastVisit(cluster);
            }

            @Override
            public List<Decision> decisionsOn(Series series) {
              return decisions;
            }

            @Override
            public List<Run> latestOf(Series series, Instant until, int limit) {
              return Robust.last(
                  limit,
                  runsOf(series).stream()
                      .filter(run -> !SeriesKeys.isPullRequest(run) && !run.time().isAfter(until))
                      .sorted(Run.BY_TIME)
                      .toList());
            }

            @Override
            public List<Run> runsOfCommit(Series series, String commit) {
              return runsOf(series).stream()
                  .filter(run -> RunLabels.isCommit(commit, run))
                  .toList();
            }

            @Override
            public List<Run> pinnedRunsOf(Series series) {
              return runsOf(series);
            }
          });

  private MemoryFleet fleet() {
    return new MemoryFleet(SeriesKeys.group(stored, Policy.DEFAULT), decisions);
  }

  private TestRuns run(double throughput) {
    int today = day++;
    return TestRuns.run("r" + today)
        .day(today)
        .requests(200, 0)
        .throughput(throughput + 3 * (today % 3 - 1));
  }

  private void nightlies(int count, double throughput, String branch) {
    for (int i = 0; i < count; i++) {
      stored.add(
          run(throughput).label("branch", branch).label("commit", "c0ffee" + day + "abc").build());
    }
  }

  private List<Run> proposal(int count, double throughput) {
    return Stream.generate(
            () ->
                run(throughput)
                    .label("branch", "topic")
                    .label("pr", "7")
                    .label("commit", "abc")
                    .build())
        .limit(count)
        .toList();
  }

  private ComparisonReport.Point judge(List<Run> runs, String branch, String base) {
    return gate.judge(runs, new Gate.Target(branch, base), TestRuns.DAY_ZERO).points().get(0);
  }

  private ComparisonReport.Point judge(List<Run> runs) {
    return judge(runs, null, null);
  }

  @ParameterizedTest
  @ValueSource(strings = {"main", "master", ""})
  void theUsualBranchIsFoundAndRerunsSettleASuspect(String branch) {
    nightlies(20, 1000, branch);
    assertThat(judge(proposal(1, 1000)).verdict()).isEqualTo(Ruling.PASS);
    ComparisonReport.Point first = judge(proposal(1, 900));
    assertThat(first.verdict()).isEqualTo(Ruling.SUSPECT);
    assertThat(judge(proposal(first.moreRuns(), 900)).verdict()).isEqualTo(Ruling.SUSPECT);
    assertThat(judge(proposal(1 + first.moreRuns(), 900)).verdict()).isEqualTo(Ruling.REGRESSION);
  }

  @Test
  void aSweepOnManyNodesIsPooledAndWhatItLacksIsNamed() {
    Nights nights = new Nights();
    stored.addAll(nights.sweep("east", "A", 12, (night, load) -> 1));
    BiFunction<List<Integer>, Double, ComparisonReport> gated =
        (loads, speed) ->
            gate.judge(
                loads.stream()
                    .map(load -> nights.point("east", "A", load, 12, speed).build())
                    .toList(),
                new Gate.Target(null, null),
                TestRuns.DAY_ZERO);
    assertThat(gated.apply(Nights.LOADS, 0.7).points())
        .extracting(ComparisonReport.Point::verdict)
        .containsOnly(Ruling.REGRESSION);
    ComparisonReport half = gated.apply(Nights.LOADS.subList(0, 4), 1.0);
    assertThat(half.verdict()).isEqualTo(Ruling.PASS);
    assertThat(half.missing())
        .extracting(point -> point.series().identity().get("concurrency"))
        .containsExactly("64", "128");
    assertThat(half.lacking(half.missing(), ComparisonReport.IfMissing.INCOMPLETE).verdict())
        .isEqualTo(Ruling.INCOMPLETE);
  }

  @Test
  void repeatsOnOneNodeInOneBuildSettleNothing() {
    nightlies(20, 1000, "main");
    IntFunction<TestRuns> repeat = nth -> run(850).label("node", "n1").label("build", "b");
    assertThat(
            judge(IntStream.range(0, 4).mapToObj(nth -> repeat.apply(nth).build()).toList())
                .verdict())
        .isEqualTo(Ruling.SUSPECT);
    assertThat(
            judge(
                    IntStream.range(0, 4)
                        .mapToObj(nth -> repeat.apply(nth).label("build", "b" + nth).build())
                        .toList())
                .verdict())
        .isEqualTo(Ruling.REGRESSION);
  }

  @Test
  void anotherBranchMustBeNamed() {
    nightlies(10, 1000, "develop");
    assertThat(judge(proposal(1, 1000)).reason())
        .contains("the series has 0", "branch: develop -> main");
    assertThat(judge(proposal(1, 1000), "develop", null).verdict()).isEqualTo(Ruling.PASS);
    nightlies(10, 1000, "");
    assertThat(judge(proposal(1, 1000), "release", null).verdict()).isEqualTo(Ruling.NO_BASELINE);
  }

  @Test
  void aRegressedBranchIsNotHeldAgainstAChange() {
    nightlies(20, 1000, "main");
    nightlies(1, 900, "main");
    assertThat(judge(proposal(4, 900)).verdict()).isEqualTo(Ruling.SUSPECT);
    nightlies(4, 900, "main");
    assertThat(judge(proposal(4, 900)).verdict()).isEqualTo(Ruling.PASS);
    assertThat(judge(proposal(1, 900)).reason()).contains("The branch is itself regressed");
    assertThat(judge(proposal(4, 800)).verdict()).isEqualTo(Ruling.REGRESSION);
    assertThat(judge(proposal(4, 900), null, "c0ffee20").verdict()).isEqualTo(Ruling.REGRESSION);
    assertThat(judge(proposal(1, 900), null, "c0ff").reason())
        .contains("no run of this workload with the commit 'c0ff'");
  }

  @Test
  void errorsBlockAtOnceUnlessTheBranchHasThemToo() {
    nightlies(10, 1000, "main");
    List<Run> failing = List.of(run(1000).requests(180, 20).build());
    assertThat(judge(failing).verdict()).isEqualTo(Ruling.REGRESSION);
    stored.add(run(1000).label("branch", "main").requests(181, 19).build());
    assertThat(judge(failing).verdict()).isEqualTo(Ruling.PASS);
  }

  @Test
  void publishedRerunsArePooledAndCountOnce() {
    nightlies(20, 1000, "main");
    List<Run> first = proposal(1, 900);
    stored.addAll(first);
    assertThat(judge(first).runs()).hasSize(1);
    stored.addAll(proposal(2, 900));
    stored.add(run(900).label("branch", "topic").label("pr", "7").label("commit", "older").build());
    assertThat(judge(first).runs()).hasSize(3);
    assertThat(judge(first).verdict()).isEqualTo(Ruling.REGRESSION);
  }

  @Test
  void aWaiverInForceLetsABoundedLossThrough() {
    nightlies(20, 1000, "main");
    decisions.add(
        new Decision(
            "w",
            "oncall",
            TestRuns.DAY_ZERO,
            "known",
            new Decision.Waive(
                Selector.parse("branch=main"),
                List.of(),
                12,
                "PERF-1",
                TestRuns.DAY_ZERO.plusSeconds(1))));
    assertThat(judge(proposal(3, 900)).waiver()).isEqualTo("w");
    assertThat(judge(proposal(3, 800)).verdict()).isEqualTo(Ruling.REGRESSION);
  }

  @Test
  void aLossFarBeyondAllThatWasSeenBlocksAtOnce() {
    for (int night = 0; night < 8; night++) {
      stored.add(run(1000).label("commit", "c" + night).build());
    }
    assertThat(judge(proposal(1, 700)).verdict()).isEqualTo(Ruling.SUSPECT);
    ComparisonReport.Point halved = judge(proposal(1, 500));
    assertThat(halved.verdict()).isEqualTo(Ruling.REGRESSION);
    assertThat(halved.baselineCommit()).isEqualTo("c7");

    stored.add(run(520).build());
    nightlies(4, 1000, "");
    assertThat(judge(proposal(1, 500)).verdict())
        .as("the branch has had such a night")
        .isEqualTo(Ruling.SUSPECT);
  }

  @Test
  void rerunsOnOneNodeSettleADoubt() {
    nightlies(20, 1000, "main");
    assertThat(
            judge(Stream.generate(() -> run(900).label("node", "n1").build()).limit(4).toList())
                .verdict())
        .isEqualTo(Ruling.REGRESSION);
  }

  @ParameterizedTest
  @CsvSource({
    "gpu=H100, '', gpu=H100 in place of no gpu label",
    "'', gpu=H100, no gpu label in place of gpu=H100",
    "gpu=H100, gpu=h100, gpu=H100 in place of gpu=h100",
    "branch=trunk, '', branch=trunk in place of branch=main"
  })
  void aLabelThatKeepsAWorkloadFromItsHistoryIsBadUsage(
      String ofTarget, String ofChange, String named) {
    BiFunction<TestRuns, String, Run> labelled =
        (run, label) ->
            (label.isEmpty() ? run : run.label(label.split("=")[0], label.split("=")[1])).build();
    IntStream.range(0, 8).forEach(night -> stored.add(labelled.apply(run(1000), ofTarget)));
    Function<List<Run>, ComparisonReport> gated =
        runs -> gate.judge(runs, new Gate.Target(null, null), TestRuns.DAY_ZERO);

    ComparisonReport report = gated.apply(List.of(labelled.apply(run(500), ofChange)));
    assertThat(report.exitCode()).isEqualTo(2);
    assertThat(report.mislabelled()).singleElement().asString().contains(named);
    assertThat(gated.apply(List.of(labelled.apply(run(500).model("new"), ofChange))).exitCode())
        .isEqualTo(4);
  }
}
