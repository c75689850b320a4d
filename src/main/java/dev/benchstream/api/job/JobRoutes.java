package dev.benchstream.api.job;

import static java.util.Objects.requireNonNull;

import dev.benchstream.access.Grant;
import dev.benchstream.analyze.job.SearchPlan;
import dev.benchstream.analyze.problem.Diagnosis;
import dev.benchstream.api.decision.DecisionRequest;
import dev.benchstream.api.view.JobView;
import dev.benchstream.http.Bodies;
import dev.benchstream.http.Call;
import dev.benchstream.http.HttpError;
import dev.benchstream.http.Reply;
import dev.benchstream.http.Route;
import dev.benchstream.job.JobBoard;
import dev.benchstream.job.JobLog;
import dev.benchstream.limit.Page;
import dev.benchstream.schemas.job.Job;
import dev.benchstream.schemas.job.JobEvent;
import dev.benchstream.schemas.job.Measurement;
import dev.benchstream.schemas.problem.Loss;
import dev.benchstream.schemas.problem.Problem;
import dev.benchstream.schemas.run.Commits;
import dev.benchstream.schemas.run.Ids;
import dev.benchstream.schemas.text.UserError;
import dev.benchstream.schemas.verdict.Series;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Lists, starts and cancels jobs, and takes the runs of a search that a person makes. */
public final class JobRoutes {
  private static final int MOST_BYTES = 16 << 10;
  private static final int MOST_ACTIVE = 200;

  /** More runs of one search are not drawn. */
  private static final int MOST_BY_HAND = 80;

  private final JobLog log;

  /** A rerun names a problem or a series; a search, a problem. */
  private record Start(
      Job.@Nullable Kind kind,
      @Nullable String problem,
      @Nullable String series,
      @Nullable String author) {}

  private record Cancel(@Nullable String author) {}

  /** {@code search} is any text that is the same for all the runs of one. */
  private record ByHand(String search, @Nullable String author, Measurement measurement) {}

  public JobRoutes(JobLog log) {
    this.log = log;
  }

  public List<Route> routes() {
    return List.of(
        Route.get("/api/v1/jobs", Grant.Need.READ, call -> log.read(board -> list(call, board))),
        Route.get(
            "/api/v1/jobs/{id}",
            Grant.Need.READ,
            call ->
                log.read(
                    board ->
                        Reply.json(JobView.withMeasurements(job(call.allowing(), board), board)))),
        Route.post("/api/v1/jobs", Grant.Need.DECIDE, MOST_BYTES, this::start),
        Route.post("/api/v1/jobs/{id}/cancel", Grant.Need.DECIDE, MOST_BYTES, this::cancel),
        Route.post(
            "/api/v1/problems/{id}/measurements",
            Grant.Need.DECIDE,
            MeasurementLimits.MOST_BYTES,
            this::measured));
  }

  private static Reply list(Call call, JobBoard board) {
    call.allowing("state", "kind", "cluster", "limit", "cursor");
    Page<Job> page =
        board
            .catalog()
            .jobs()
            .list(
                call.words("state", Job.State.class),
                call.words("kind", Job.Kind.class),
                call.query("cluster"),
                call.page());
    return Reply.page("jobs", page.map(job -> JobView.of(job, board)));
  }

  private Reply start(Call call, byte[] body) {
    Start request = Bodies.parse(body, Start.class);
    String author = DecisionRequest.signature(request.author, call.allowing().grant());
    return changed(
            board -> {
              Job.Order order = orderOf(request, author, board);
              for (Job other : board.catalog().jobs().active(order.cluster())) {
                if (other.order().kind() == order.kind()
                    && !other.order().byHand()
                    && Commits.same(other.order().commit(), order.commit())
                    && (order.kind() == Job.Kind.BISECT
                        ? Objects.equals(other.order().problem(), order.problem())
                        : other.order().points().containsAll(order.points()))) {
                  throw new HttpError(
                      409,
                      "job " + other.id() + " is " + other.state().word() + " for that already");
                }
              }
              return new JobEvent(
                  opened(Ids.of(order.toString(), board.now().toString()), order, board), null);
            })
        .withStatus(201);
  }

  private static Job.Order orderOf(Start request, String author, JobBoard board) {
    if (request.kind == null
        || (request.problem == null) == (request.series == null)
        || (request.kind == Job.Kind.BISECT && request.problem == null)) {
      throw new UserError(
          "a job is of the kind bisect, with a problem; or rerun, with a problem or a series");
    }
    if (request.problem == null) {
      String id = requireNonNull(request.series);
      Series series =
          board
              .catalog()
              .series()
              .get(id)
              .orElseThrow(() -> HttpError.notFound("series", id))
              .series();
      return board.rerunOf(List.of(series), null, author);
    }
    Problem problem = problem(request.problem, board);
    if (!problem.state().active()) {
      throw new UserError("problem " + problem.id() + " is " + problem.state().word());
    }
    if (request.kind == Job.Kind.BISECT) {
      return search(problem, author, false, board);
    }
    List<Series> worstFirst =
        board.catalog().problems().losses(problem.losses()).stream()
            .sorted(Diagnosis.WORST_FIRST)
            .map(Loss::series)
            .toList();
    return board.rerunOf(worstFirst, problem.id(), author);
  }

  private static Job.Order search(Problem problem, String author, boolean byHand, JobBoard board) {
    List<Loss> losses = board.catalog().problems().losses(problem.losses());
    return SearchPlan.order(
            problem, losses, byHand ? List.of() : board.workers(null), author, byHand)
        .orElseThrow(
            () ->
                new UserError(
                    "problem "
                        + problem.id()
                        + " cannot be bisected: that takes a loss of speed between two runs with different commit labels"));
  }

  private static Job opened(String id, Job.Order order, JobBoard board) {
    if (board.catalog().jobs().active(order.cluster()).size() >= MOST_ACTIVE) {
      throw new HttpError(
          409,
          "cluster "
              + order.cluster()
              + " is at its limit of "
              + MOST_ACTIVE
              + " active jobs; cancel some");
    }
    return Job.of(id, order, board.now());
  }

  private Reply cancel(Call call, byte[] body) {
    String author =
        DecisionRequest.signature(Bodies.parse(body, Cancel.class).author, call.allowing().grant());
    return changed(
        board -> {
          Job job = job(call, board);
          if (!job.state().active()) {
            throw new HttpError(409, "job " + job.id() + " is " + job.state().word() + " already");
          }
          return new JobEvent(
              job.ended(Job.State.CANCELLED, "Cancelled by " + author + ".", board.now()), null);
        });
  }

  private Reply measured(Call call, byte[] body) {
    ByHand request = Bodies.parse(body, ByHand.class);
    MeasurementLimits.check(request.measurement);
    String author = DecisionRequest.signature(request.author, call.allowing().grant());
    String id = Ids.of("by hand", call.path("id"), request.search);
    log.change(
        board ->
            board.catalog().jobs().get(id).isPresent()
                ? Optional.empty()
                : Optional.of(
                    new JobEvent(
                        opened(
                            id,
                            search(problem(call.path("id"), board), author, true, board),
                            board),
                        null)));
    // A search that goes on sends its earlier runs again.
    log.change(
        board -> {
          Job job = board.catalog().jobs().get(id).orElseThrow();
          List<Integer> known = board.catalog().jobs().numbersOf(job);
          return known.contains(request.measurement.number()) || known.size() >= MOST_BY_HAND
              ? Optional.empty()
              : Optional.of(
                  new JobEvent(
                      job.measuredByHand(known.size() + 1, board.now()),
                      log.kept(job, request.measurement)));
        });
    return log.read(
            board -> Reply.json(JobView.of(board.catalog().jobs().get(id).orElseThrow(), board)))
        .withStatus(201);
  }

  private Reply changed(Function<JobBoard, JobEvent> change) {
    Job job = log.change(change.andThen(Optional::of)).orElseThrow();
    return log.read(board -> Reply.json(JobView.of(job, board)));
  }

  private static Job job(Call call, JobBoard board) {
    String id = call.path("id");
    return board.catalog().jobs().get(id).orElseThrow(() -> HttpError.notFound("job", id));
  }

  private static Problem problem(String id, JobBoard board) {
    return board.catalog().problems().get(id).orElseThrow(() -> HttpError.notFound("problem", id));
  }
}
