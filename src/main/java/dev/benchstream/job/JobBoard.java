package dev.benchstream.job;

import dev.benchstream.analyze.job.Dispatch;
import dev.benchstream.analyze.job.RerunPlan;
import dev.benchstream.analyze.loss.Hold;
import dev.benchstream.analyze.series.Sweeps;
import dev.benchstream.catalog.AwaitedRunQueries;
import dev.benchstream.catalog.Snapshot;
import dev.benchstream.schemas.avro.Topic;
import dev.benchstream.schemas.job.Job;
import dev.benchstream.schemas.job.Worker;
import dev.benchstream.schemas.problem.RunMark;
import dev.benchstream.schemas.text.UserError;
import dev.benchstream.schemas.verdict.Series;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Jobs, workers and budgets as they stand at one moment. It is valid as long as its snapshot.
 *
 * @param justStarted workers may not have found their way back after an outage, so none counts as
 *     gone
 */
public record JobBoard(Snapshot catalog, JobSettings settings, Instant now, boolean justStarted)
    implements Hold.Source {
  private static final Duration LONGEST_HOLD = Duration.ofHours(2);

  public Dispatch.Budget budget(String cluster) {
    return new Dispatch.Budget(
        cluster, settings.dailyRunsOf(cluster), catalog.jobs().runsHandedOut(cluster, now));
  }

  public Dispatch dispatch(String cluster) {
    return new Dispatch(
        catalog.jobs().active(cluster),
        workers(cluster),
        catalog.problems().ofNodes(cluster).keySet(),
        budget(cluster));
  }

  public List<Worker> workers(@Nullable String cluster) {
    return catalog.jobs().workers(cluster, now.minus(justStarted ? LONGEST_HOLD : Duration.ZERO));
  }

  @Override
  public Hold of(Series series, RunMark firstBad) {
    String commit = firstBad.commit();
    AwaitedRunQueries.Arrival first = catalog.awaited().arrivalOf(firstBad.run()).orElse(null);
    if (commit == null || first == null) {
      return Hold.NONE;
    }
    String sweep = Sweeps.idOf(series);
    List<Job> reruns = catalog.jobs().rerunsOf(sweep, commit);
    // The run that spends the last of the budget is still worth waiting for.
    boolean affordable =
        budget(series.cluster()).allows(Job.Kind.RERUN)
            || reruns.stream().anyMatch(job -> job.state().active() && !job.wantsRun());
    List<Worker> atHand =
        affordable && now.isBefore(first.time().plus(LONGEST_HOLD))
            ? workers(series.cluster()).stream()
                .filter(
                    worker -> catalog.sweeps().seriesOf(sweep).stream().anyMatch(worker::canRun))
                .toList()
            : List.of();
    return RerunPlan.holdOn(series, first.position(), reruns, atHand);
  }

  /**
   * A rerun that a person asks for: the latest commit of the first series, and of a few of its
   * sweep.
   */
  public Job.Order rerunOf(List<Series> worstFirst, @Nullable String problem, String author) {
    Series first = worstFirst.get(0);
    AwaitedRunQueries.Latest latest = catalog.awaited().latestOf(first).orElse(null);
    if (latest == null || latest.commit() == null) {
      throw new UserError(
          "the latest run of "
              + first.name()
              + " has no commit label, so a worker cannot make it again");
    }
    List<Series> points =
        worstFirst.stream()
            .filter(one -> Sweeps.idOf(one).equals(Sweeps.idOf(first)))
            .distinct()
            .limit(RerunPlan.POINTS)
            .toList();
    return new Job.Order(
        Job.Kind.RERUN,
        first.cluster(),
        problem,
        author,
        false,
        latest.commit(),
        null,
        points,
        Stream.ofNullable(latest.node()).toList(),
        problem != null,
        runsRead(),
        null);
  }

  long runsRead() {
    return catalog.positions().getOrDefault(Topic.RUNS, 0L);
  }
}
