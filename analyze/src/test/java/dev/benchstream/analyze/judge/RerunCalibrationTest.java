package dev.benchstream.analyze.judge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchstream.analyze.job.Doubt;
import dev.benchstream.analyze.job.RerunPlan;
import dev.benchstream.analyze.loss.Hold;
import dev.benchstream.analyze.node.Pools;
import dev.benchstream.analyze.policy.Policy;
import dev.benchstream.analyze.series.RunLabels;
import dev.benchstream.analyze.series.SeriesKeys;
import dev.benchstream.analyze.series.Sweeps;
import dev.benchstream.schemas.SimulatedPool;
import dev.benchstream.schemas.job.Job;
import dev.benchstream.schemas.job.Worker;
import dev.benchstream.schemas.problem.Loss;
import dev.benchstream.schemas.problem.Problem;
import dev.benchstream.schemas.problem.ProblemEvent;
import dev.benchstream.schemas.problem.RunMark;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.run.Selector;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.verdict.Ruling;
import dev.benchstream.schemas.verdict.Series;
import dev.benchstream.schemas.verdict.SeriesStatus;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * The pools of {@link PoolCalibrationTest}, with a worker that makes each rerun on another node.
 * The property {@code scores.sweeps} raises their number, for the figures in
 * docs/internals/detection.md.
 */
class RerunCalibrationTest {
  private static final int POOLS = Integer.getInteger("scores.sweeps", 6);
  private static final int NIGHTS = 30;
  private static final int NODES = 8;

  /** Judges a pool night by night, and makes the reruns that a server would ask for. */
  private static final class Night implements Hold.Source {
    final FleetBench bench = new FleetBench();
    final List<Job> jobs = new ArrayList<>();
    final SimulatedPool pool;
    final Random random;
    final List<Worker> workers;
    int reruns;

    Night(int seed, boolean withWorker) {
      pool = new SimulatedPool(seed, NODES, 0.03).sick(0.01);
      random = new Random(seed);
      workers =
          withWorker
              ? List.of(new Worker("w", "w", "east", null, Selector.ALL, bench.now, false))
              : List.of();
      bench.holds = this;
      bench.keepsCheckpoints = true;
      bench.kept = new Pools();
    }

    /** Returns the messages that people had of it, ends aside. */
    List<ProblemEvent> run(int night, SimulatedPool.Speed speed) {
      int before = bench.problemEvents.size();
      bench.now = Bench.day(night).plus(Duration.ofHours(6));
      judge(pool.nights(night, night + 1, speed));
      for (int round = 1; plan(); round++) {
        for (int i = 0; i < jobs.size(); i++) {
          if (jobs.get(i).state().active()) {
            jobs.set(i, rerun(jobs.get(i), night, round, speed));
          }
        }
        bench.judge();
      }
      return bench.problemEvents.stream()
          .skip(before)
          .filter(one -> !one.quiet() && one.type() != ProblemEvent.Type.RESOLVED)
          .toList();
    }

    private void judge(List<Run> runs) {
      bench.runs.addAll(runs);
      bench.kept.forget("east", Collections.min(runs, Run.BY_TIME).time());
      bench.judge();
    }

    private boolean plan() {
      List<Doubt> doubts = new ArrayList<>();
      for (SeriesStatus status : bench.statuses.values()) {
        List<Loss> active =
            bench.losses.values().stream()
                .filter(loss -> loss.series().equals(status.series()) && loss.state().active())
                .toList();
        if (status.lastVerdict() == Ruling.SUSPECT || active.stream().anyMatch(Loss::oneJob)) {
          int position = positionOf(status.lastRun());
          Run run = bench.runs.get(position);
          doubts.add(
              new Doubt(
                  status.series(),
                  RunLabels.commit(run),
                  RunLabels.node(run),
                  position,
                  bench.verdicts.get(run.id()).comparisons().get(0)));
        }
      }
      return !workers.isEmpty()
          && jobs.addAll(
              doubts.stream()
                  .collect(
                      Collectors.groupingBy(Doubt::origin, LinkedHashMap::new, Collectors.toList()))
                  .values()
                  .stream()
                  .flatMap(
                      own ->
                          RerunPlan.of(
                              own,
                              rerunsOf(own.get(0).series(), own.get(0).commit()),
                              workers,
                              bench.runs.size(),
                              bench.now)
                              .stream())
                  .toList());
    }

    private Job rerun(Job job, int night, int round, SimulatedPool.Speed speed) {
      List<Series> points = job.order().points();
      int model = Integer.parseInt(points.get(0).identity().get("model").substring(1));
      List<Integer> free =
          IntStream.range(0, NODES)
              .boxed()
              .filter(one -> !job.order().avoidNodes().contains("n" + one))
              .toList();
      int node = free.get(random.nextInt(free.size()));
      List<Run> made =
          pool.job(model, night, node, speed.of(model, night, node)).stream()
              .filter(run -> points.contains(SeriesKeys.of(run, Policy.DEFAULT)))
              .map(run -> run.edit().time(run.time().plus(Duration.ofHours(round))).build())
              .toList();
      reruns += made.size();
      judge(made);
      return RerunPlan.concluded(
          job,
          made.stream().map(run -> bench.verdicts.get(run.id()).verdict()).toList(),
          bench.now);
    }

    private List<Job> rerunsOf(Series series, String commit) {
      return jobs.stream()
          .filter(
              job ->
                  job.order().commit().equals(commit)
                      && Sweeps.idOf(job.order().points().get(0)).equals(Sweeps.idOf(series)))
          .toList();
    }

    private int positionOf(String run) {
      return bench.runs.stream().map(Run::id).toList().indexOf(run);
    }

    @Override
    public Hold of(Series series, RunMark firstBad) {
      return RerunPlan.holdOn(
          series,
          positionOf(firstBad.run()),
          rerunsOf(series, firstBad.commit()),
          firstBad.time().plus(Duration.ofHours(12)).isAfter(bench.now) ? workers : List.of());
    }
  }

  /** Per 100 builds, and per 100 losses. */
  private record Rates(double falseMessages, double blamingCode, double toldThatNight) {}

  private static Rates rates(boolean withWorker) {
    long[] sums =
        IntStream.range(0, POOLS)
            .parallel()
            .mapToObj(
                seed -> {
                  Night pool = new Night(seed, withWorker);
                  List<ProblemEvent> messages =
                      IntStream.range(0, NIGHTS)
                          .boxed()
                          .flatMap(night -> pool.run(night, SimulatedPool.Speed.STEADY).stream())
                          .toList();
                  int reruns = pool.reruns;
                  int told = pool.run(NIGHTS, (model, night, node) -> model == 0 ? 0.9 : 1).size();
                  return new long[] {
                    messages.size(),
                    reruns,
                    Math.min(1, told),
                    pool.reruns - reruns,
                    messages.stream().filter(one -> !namesANode(one)).count()
                  };
                })
            .reduce(
                new long[5],
                (one, other) -> IntStream.range(0, 5).mapToLong(i -> one[i] + other[i]).toArray());
    double builds = POOLS * SimulatedPool.MODELS * (NIGHTS - 5.0);
    Rates rates =
        new Rates(100 * sums[0] / builds, 100 * sums[4] / builds, 100.0 * sums[2] / POOLS);
    System.out.println(
        Text.format(
            "SCORE pool, %s: false messages per 100 builds %.3f (%d), or %.3f without those of slow nodes; 10%% losses told that night %.1f%%; runs for reruns per 100 builds %.1f, and for a loss %.1f",
            withWorker ? "with a worker" : "no worker",
            rates.falseMessages,
            sums[0],
            rates.blamingCode,
            rates.toldThatNight,
            100 * sums[1] / builds,
            (double) sums[3] / POOLS));
    return rates;
  }

  // The nodes do differ, so some of these are true.
  private static boolean namesANode(ProblemEvent event) {
    return event.subject() instanceof Problem problem && !problem.nodes().isEmpty();
  }

  @Test
  void aWorkerSparesFalseMessagesAndConfirmsLossesThatNight() {
    Rates with = rates(true);
    Rates without = rates(false);

    assertThat(with.falseMessages).isLessThan(without.falseMessages / 2);
    assertThat(with.blamingCode).isLessThanOrEqualTo(0.1);
    assertThat(with.toldThatNight).isGreaterThanOrEqualTo(95);
  }
}
