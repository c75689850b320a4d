package dev.benchstream.job;

import static java.util.Objects.requireNonNull;

import dev.benchstream.analyze.bisect.NextStep;
import dev.benchstream.analyze.detect.Wording;
import dev.benchstream.analyze.job.SearchPlan;
import dev.benchstream.job.WorkerProtocol.Caller;
import dev.benchstream.job.WorkerProtocol.Request;
import dev.benchstream.job.WorkerProtocol.Task;
import dev.benchstream.schemas.avro.Codec;
import dev.benchstream.schemas.job.Job;
import dev.benchstream.schemas.job.JobEvent;
import dev.benchstream.schemas.job.Measurement;
import dev.benchstream.schemas.job.Worker;
import dev.benchstream.schemas.problem.BisectResult;
import dev.benchstream.schemas.text.UserError;
import dev.benchstream.schemas.verdict.Series;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Answers workers. It keeps nothing, so any server can take a worker's next call, and each call can
 * be repeated.
 */
public record WorkerDesk(JobLog log) {
  /** A worker calls more often than this, and the log need not hear each call. */
  private static final Duration SIGN_OF_LIFE = Duration.ofSeconds(10);

  private static final int MOST_WORKERS = 500;

  public Optional<Task> claim(Caller caller) {
    Worker worker = seen(caller);
    // The answer to its last claim may have been lost.
    return log.readLatest(board -> held(worker, board).filter(Job::measuring).findFirst())
        .or(
            () ->
                log.change(
                    board ->
                        board
                            .dispatch(worker.cluster())
                            .nextFor(worker)
                            .map(job -> new JobEvent(job.claimedBy(worker, board.now()), null))))
        .map(this::taskOf);
  }

  private Task taskOf(Job job) {
    Series series = job.point();
    Map<String, String> labels = new TreeMap<>();
    log.catalog()
        .policy()
        .allIdentityLabels()
        .forEach(key -> labels.put(key, series.identity().getOrDefault(key, "")));
    labels.put("branch", Objects.requireNonNullElse(series.branch(), ""));
    Job.Order order = job.order();
    return new Task(
        job.id(),
        job.runs(),
        order.kind(),
        order.commit(),
        order.good(),
        job.next(),
        series,
        order.avoidNodes(),
        labels);
  }

  /** Whether the worker is to go on with its task. */
  public boolean heartbeat(Request call) {
    Worker worker = seen(call.worker());
    return log.readLatest(board -> inHand(call, worker, board)).isPresent();
  }

  /** Does nothing for a task that is no longer the worker's. */
  public void result(Request call) {
    Worker worker = seen(call.worker());
    Measurement made = call.measurement();
    Job job = log.readLatest(board -> inHand(call, worker, board)).orElse(null);
    if (job == null) {
      return;
    }
    Instant now = log.clock().instant();
    JobEvent after;
    if (call.failure() != null) {
      after = new JobEvent(job.failed(call.failure(), now), null);
    } else if (job.order().kind() == Job.Kind.RERUN) {
      after = new JobEvent(job.advanced(job.next() + 1, now), null);
    } else if (made == null || made.position() != job.next() || made.number() != job.runs()) {
      throw new UserError(
          "the result of a search's run is a failure, or the measurement that was asked for");
    } else {
      after = searched(job, made, worker, now);
    }
    log.append(Codec.JOBS, job.id(), after);
  }

  private JobEvent searched(Job job, Measurement latest, Worker worker, Instant now) {
    List<Measurement> made =
        new ArrayList<>(log.read(board -> board.catalog().jobs().measurementsOf(job)));
    if (!made.isEmpty() && made.get(0).last() != latest.last()) {
      return new JobEvent(
          job.failed("The worker's clone has other commits in the range than the first had.", now),
          null);
    }
    Measurement kept = log.kept(job, latest);
    made.add(kept);
    NextStep step = SearchPlan.next(job.order(), made, log.catalog().policy());
    if (step instanceof NextStep.Measure measure) {
      return new JobEvent(job.advanced(measure.position(), now), kept);
    }
    NextStep.Done done = (NextStep.Done) step;
    String problem = requireNonNull(job.order().problem());
    BisectResult answer =
        SearchPlan.answer(problem, "worker " + worker.name(), done, made, now).orElse(null);
    if (answer == null) {
      return new JobEvent(job.ended(Job.State.FAILED, done.reason(), now), kept);
    }
    // First, since the planner can end a job from its answer, but not the other way round.
    log.append(Codec.BISECTIONS, problem, answer);
    return new JobEvent(job.ended(Job.State.DONE, Wording.sentence(answer.finding()), now), kept);
  }

  public void leave(Caller caller) {
    seen(caller);
    Worker worker = workerOf(caller, true);
    log.append(Codec.WORKERS, worker.id(), worker);
    for (Job left : log.readLatest(board -> held(worker, board).toList())) {
      log.change(
          board ->
              board
                  .catalog()
                  .jobs()
                  .get(left.id())
                  .filter(job -> job.heldBy(worker))
                  .map(job -> new JobEvent(job.released(board.now()), null)));
    }
  }

  private static Stream<Job> held(Worker worker, JobBoard board) {
    return board.catalog().jobs().active(worker.cluster()).stream()
        .filter(job -> job.heldBy(worker));
  }

  private static Optional<Job> inHand(Request call, Worker worker, JobBoard board) {
    return held(worker, board)
        .filter(job -> job.id().equals(call.job()) && job.runs() == call.run() && job.measuring())
        .findFirst();
  }

  private Worker seen(Caller caller) {
    Worker worker = workerOf(caller, false);
    Optional<Worker> known = log.read(board -> board.catalog().jobs().worker(caller.id()));
    if (known.filter(one -> !one.cluster().equals(caller.cluster())).isPresent()) {
      throw new UserError("a worker of another cluster has this id");
    }
    if (known.filter(one -> one.aliveAt(worker.seen())).isEmpty()
        && log.read(board -> board.workers(caller.cluster())).size() >= MOST_WORKERS) {
      throw new UserError("the cluster is at its limit of " + MOST_WORKERS + " workers");
    }
    if (known
        .filter(one -> !one.left() && worker.seen().isBefore(one.seen().plus(SIGN_OF_LIFE)))
        .isEmpty()) {
      log.append(Codec.WORKERS, worker.id(), worker);
    }
    return worker;
  }

  private Worker workerOf(Caller caller, boolean left) {
    return new Worker(
        caller.id(),
        caller.name(),
        caller.cluster(),
        caller.node(),
        caller.match(),
        log.clock().instant(),
        left);
  }
}
