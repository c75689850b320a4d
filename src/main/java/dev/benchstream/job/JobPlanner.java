package dev.benchstream.job;

import static java.util.Objects.requireNonNull;

import dev.benchstream.analyze.detect.Wording;
import dev.benchstream.analyze.job.Doubt;
import dev.benchstream.analyze.job.RerunPlan;
import dev.benchstream.analyze.job.SearchPlan;
import dev.benchstream.analyze.problem.ProblemHistory;
import dev.benchstream.analyze.series.Sweeps;
import dev.benchstream.catalog.AwaitedRunQueries;
import dev.benchstream.catalog.Snapshot;
import dev.benchstream.schemas.job.Job;
import dev.benchstream.schemas.job.Worker;
import dev.benchstream.schemas.problem.BisectResult;
import dev.benchstream.schemas.problem.Incident;
import dev.benchstream.schemas.problem.Loss;
import dev.benchstream.schemas.problem.Problem;
import dev.benchstream.schemas.run.Commits;
import dev.benchstream.schemas.run.Ids;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Works out the changes that bring the stored jobs in line with what the catalog wants. */
public final class JobPlanner {
  /** A sweep's missing points may still come, and settle a doubt by themselves. */
  private static final Duration SWEEP_PAUSE = Duration.ofMinutes(10);

  private static final Duration LONGEST_JUDGING = Duration.ofMinutes(5);
  private static final Duration OLDEST_RERUN = Duration.ofDays(7);
  private static final Duration GIVEN_UP = Duration.ofHours(12);

  private final JobBoard board;
  private final Snapshot catalog;
  private final Instant now;

  private final List<Doubt> doubts;
  private final List<Job> active;

  public JobPlanner(JobBoard board) {
    this.board = board;

    catalog = board.catalog();
    now = board.now();
    doubts = catalog.awaited().doubts(now);
    active = catalog.jobs().active(null);
  }

  /** Whether time alone can bring a change. */
  public boolean isWaiting() {
    return !doubts.isEmpty() || !active.isEmpty();
  }

  /** At most one for each job. */
  public List<Job> changes() {
    Map<String, Job> changes = new LinkedHashMap<>();
    Stream.of(active.stream().flatMap(job -> reviewed(job).stream()), reruns(), searches())
        .flatMap(jobs -> jobs)
        .forEachOrdered(job -> changes.putIfAbsent(job.id(), job));
    return List.copyOf(changes.values());
  }

  private Stream<Job> reruns() {
    return doubts.stream()
        .collect(Collectors.groupingBy(Doubt::origin, LinkedHashMap::new, Collectors.toList()))
        .values()
        .stream()
        .flatMap(
            own -> {
              Doubt any = own.get(0);
              String sweep = Sweeps.idOf(any.series());
              return catalog
                      .awaited()
                      .isUnfinished(sweep, any.commit(), now, now.minus(SWEEP_PAUSE))
                  ? Stream.empty()
                  : RerunPlan.of(
                      own,
                      catalog.jobs().rerunsOf(sweep, any.commit()),
                      board.workers(any.series().cluster()),
                      board.runsRead(),
                      now)
                      .stream();
            });
  }

  private Stream<Job> searches() {
    List<Worker> workers = board.workers(null);
    return catalog.problems().active().stream()
        .flatMap(problem -> search(problem, workers).stream());
  }

  private Optional<Job> search(Problem problem, List<Worker> workers) {
    String id = Ids.of("bisect", problem.id());
    Job stored = catalog.jobs().get(id).orElse(null);
    if (problem.bisection() != null
        || (stored == null
            ? active.stream().anyMatch(job -> problem.id().equals(job.order().problem()))
            : !stored.state().active() || stored.runs() > 0)
        || catalog.problems().history(problem.id()).filter(ProblemHistory::isAnnounced).isEmpty()) {
      return Optional.empty();
    }
    List<Loss> losses = catalog.problems().losses(problem.losses());
    if (!SearchPlan.isWorthIt(problem, losses)) {
      return Optional.empty();
    }
    return SearchPlan.order(problem, losses, workers, null, false)
        .filter(order -> stored == null || !order.equals(stored.order()))
        .map(order -> stored == null ? Job.of(id, order, now) : stored.reordered(order, now));
  }

  private Optional<Job> reviewed(Job job) {
    return (job.order().kind() == Job.Kind.RERUN ? endOfRerun(job) : endOfSearch(job))
        .or(() -> Optional.of(job).filter(this::isAbandoned).map(left -> left.released(now)));
  }

  private boolean isAbandoned(Job job) {
    Job.Lease lease = job.lease();
    return !board.justStarted()
        && lease != null
        && catalog.jobs().worker(lease.worker()).filter(worker -> worker.aliveAt(now)).isEmpty();
  }

  private Optional<Job> endOfRerun(Job job) {
    Job.Order order = job.order();
    List<AwaitedRunQueries.Latest> since =
        order.points().stream()
            .flatMap(point -> catalog.awaited().latestOf(point).stream())
            .filter(
                run ->
                    run.position() >= order.runsBefore()
                        && Commits.same(order.commit(), run.commit()))
            .toList();
    if (since.size() == order.points().size()) {
      return Optional.of(
          RerunPlan.concluded(
              job, since.stream().map(AwaitedRunQueries.Latest::verdict).toList(), now));
    }
    Set<Incident.State> losses = catalog.problems().statesAt(order.points(), order.commit());
    if (losses.equals(Set.of(Incident.State.ACCEPTED)) && order.author() == null) {
      return Optional.of(job.ended(Job.State.CANCELLED, "Its loss is accepted.", now));
    }
    // Its last runs may be on their way to a verdict.
    if (!job.wantsRun()) {
      return job.measuring() || now.isBefore(job.updated().plus(LONGEST_JUDGING))
          ? Optional.empty()
          : Optional.of(
              job.ended(
                  Job.State.FAILED,
                  "Its runs did not join the series in doubt. Give the worker the labels and flags that the nightly job has.",
                  now));
    }
    if (order.author() != null) {
      return endOfProblem(job)
          .or(
              () ->
                  Optional.of("No worker has made it within a week.")
                      .filter(why -> now.isAfter(job.opened().plus(OLDEST_RERUN))))
          .map(why -> job.ended(Job.State.CANCELLED, why, now));
    }
    boolean inDoubt =
        doubts.stream()
            .anyMatch(
                doubt ->
                    order.points().contains(doubt.series())
                        && Commits.same(doubt.commit(), order.commit()));
    return inDoubt
        ? Optional.empty()
        : Optional.of(
            job.ended(
                job.runs() == 0 ? Job.State.CANCELLED : Job.State.DONE,
                "It is no longer in doubt.",
                now));
  }

  /** A sentence, if its problem needs it no more. What a person has asked for outlasts a waiver. */
  private Optional<String> endOfProblem(Job job) {
    return Optional.ofNullable(job.order().problem())
        .flatMap(catalog.problems()::get)
        .filter(
            problem ->
                !problem.state().active() || (problem.waived() && job.order().author() == null))
        .map(
            problem ->
                "Its problem is "
                    + (problem.state().active() ? "waived" : problem.state().word())
                    + ".");
  }

  private Optional<Job> endOfSearch(Job job) {
    Problem problem = catalog.problems().get(requireNonNull(job.order().problem())).orElse(null);
    BisectResult answer = problem == null ? null : problem.bisection();
    if (answer != null && !answer.time().isBefore(job.opened())) {
      return Optional.of(job.ended(Job.State.DONE, Wording.sentence(answer.finding()), now));
    }
    String over;
    if (job.order().byHand()) {
      over = now.isAfter(job.updated().plus(GIVEN_UP)) ? "It has had no run for 12 hours." : null;
    } else {
      over = endOfProblem(job).orElse(null);
    }
    return Optional.ofNullable(over).map(why -> job.ended(Job.State.CANCELLED, why, now));
  }
}
