package dev.benchstream.analyze.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchstream.analyze.loss.Hold;
import dev.benchstream.analyze.policy.Policy;
import dev.benchstream.analyze.series.SeriesKeys;
import dev.benchstream.schemas.TestRuns;
import dev.benchstream.schemas.job.Job;
import dev.benchstream.schemas.job.Worker;
import dev.benchstream.schemas.metric.Figure;
import dev.benchstream.schemas.run.Selector;
import dev.benchstream.schemas.verdict.Comparison;
import dev.benchstream.schemas.verdict.Ruling;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RerunPlanTest {
  private static final Instant NOW = TestRuns.DAY_ZERO;
  private static final Dispatch.Budget PLENTY = new Dispatch.Budget("east", 60, 0);

  private static Doubt doubt(int load, String node, long position, double percent) {
    Comparison loss =
        new Comparison(
            Figure.parse("output_token_throughput"),
            "tokens/sec",
            100 - percent,
            100.0,
            -percent,
            1.0,
            null,
            Comparison.Direction.WORSE,
            Ruling.SUSPECT);
    return new Doubt(
        SeriesKeys.of(TestRuns.run("r").concurrency(load).build(), Policy.DEFAULT),
        "3f9c2ab",
        node,
        position,
        loss);
  }

  private static Worker worker(String node, String match) {
    return new Worker(node, node, "east", node, Selector.parse(match), NOW, false);
  }

  private static Job rerun(List<Doubt> doubts, Worker... workers) {
    return RerunPlan.of(doubts, List.of(), List.of(workers), 10, NOW).orElseThrow();
  }

  private static Hold afterGoodRuns(Job rerun, Doubt of) {
    return RerunPlan.holdOn(
        of.series(),
        of.position(),
        List.of(RerunPlan.concluded(rerun, List.of(Ruling.PASS), NOW)),
        List.of());
  }

  @Test
  void theWorstAndBothEndsAreRunAndClearTheRest() {
    List<Doubt> doubts =
        List.of(
            doubt(1, "n1", 0, 9),
            doubt(4, "n1", 1, 9),
            doubt(16, "n1", 2, 12),
            doubt(64, "n1", 3, 9));
    Job job = rerun(doubts);

    assertThat(job.order().points())
        .extracting(point -> point.identity().get("concurrency"))
        .containsExactly("16", "64", "1");
    assertThat(afterGoodRuns(job, doubts.get(1))).isEqualTo(Hold.REFUTED);
    assertThat(afterGoodRuns(job, doubt(4, "n1", 10, 9))).as("a later run").isEqualTo(Hold.NONE);
    assertThat(RerunPlan.of(doubts, List.of(job), List.of(), 11, NOW)).isEmpty();
  }

  @Test
  void aMildPointClearsNoLargeLossAndOneNodeNoOther() {
    List<Doubt> uneven = List.of(doubt(1, "n1", 0, 4), doubt(64, "n1", 1, 30));
    List<Doubt> spread = IntStream.range(1, 9).mapToObj(n -> doubt(n, "n" + n, n, 10 + n)).toList();

    Job mild = rerun(uneven, worker("n2", "concurrency=1"));
    assertThat(uneven)
        .extracting(one -> afterGoodRuns(mild, one))
        .containsExactly(Hold.REFUTED, Hold.NONE);
    assertThat(rerun(spread).order().points()).hasSize(3);
    assertThat(afterGoodRuns(rerun(spread), spread.get(3))).isEqualTo(Hold.NONE);
  }

  @Test
  void aSecondRerunNeverGoesBackToTheFirstNodeWhileThereIsAnother() {
    Job first =
        RerunPlan.concluded(
            rerun(List.of(doubt(8, "n1", 0, 9))).claimedBy(worker("n2", ""), NOW),
            List.of(Ruling.SUSPECT),
            NOW);
    Job second =
        RerunPlan.of(List.of(doubt(8, "n2", 10, 5)), List.of(first), List.of(), 11, NOW)
            .orElseThrow();

    for (int nodes = 1; nodes <= 3; nodes++) {
      List<Worker> alive =
          IntStream.rangeClosed(1, nodes).mapToObj(n -> worker("n" + n, "")).toList();
      Dispatch dispatch = new Dispatch(List.of(second), alive, Set.of(), PLENTY);
      assertThat(alive)
          .filteredOn(one -> dispatch.nextFor(one).isPresent())
          .containsExactly(alive.get(nodes - 1));
    }
  }

  @Test
  void theLargestLossGoesFirstAndARunThatEndsEveryWorkerIsGivenUp() {
    Worker worker = worker("n2", "");
    Job large = rerun(List.of(doubt(8, "n1", 0, 20)));
    assertThat(
            new Dispatch(
                    List.of(rerun(List.of(doubt(4, "n1", 0, 9))), large),
                    List.of(worker),
                    Set.of(),
                    PLENTY)
                .nextFor(worker))
        .contains(large);

    assertThat(Stream.iterate(large, job -> job.claimedBy(worker, NOW).released(NOW)).limit(4))
        .extracting(Job::state)
        .containsExactly(Job.State.WANTED, Job.State.WANTED, Job.State.WANTED, Job.State.FAILED);
  }
}
