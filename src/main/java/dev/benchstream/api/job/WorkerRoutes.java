package dev.benchstream.api.job;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.benchstream.access.Grant;
import dev.benchstream.analyze.job.Dispatch;
import dev.benchstream.http.Bodies;
import dev.benchstream.http.Call;
import dev.benchstream.http.HttpError;
import dev.benchstream.http.Reply;
import dev.benchstream.http.Route;
import dev.benchstream.job.JobBoard;
import dev.benchstream.job.JobLog;
import dev.benchstream.job.WorkerDesk;
import dev.benchstream.job.WorkerProtocol;
import dev.benchstream.job.WorkerProtocol.Request;
import dev.benchstream.schemas.job.Job;
import dev.benchstream.schemas.job.Worker;
import dev.benchstream.schemas.run.Labels;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What workers call, and the list of them. */
public final class WorkerRoutes {
  private final JobLog log;
  private final WorkerDesk desk;

  private record Workers(List<Listed> workers, List<Dispatch.Budget> budgets) {}

  /** {@code job} is the one that it is making a run of. */
  private record Listed(@JsonUnwrapped Worker worker, @Nullable String job) {}

  public WorkerRoutes(JobLog log) {
    this.log = log;
    desk = new WorkerDesk(log);
  }

  public List<Route> routes() {
    return List.of(
        Route.get("/api/v1/workers", Grant.Need.READ, call -> log.read(board -> list(call, board))),
        post(
            "claim",
            call -> Collections.singletonMap("task", desk.claim(call.worker()).orElse(null))),
        post("heartbeat", call -> Map.of("go_on", desk.heartbeat(call))),
        post(
            "result",
            call -> {
              desk.result(call);
              return Map.of();
            }),
        post(
            "leave",
            call -> {
              desk.leave(call.worker());
              return Map.of();
            }));
  }

  private static Reply list(Call call, JobBoard board) {
    String cluster = call.allowing("cluster").query("cluster");
    List<Worker> alive = board.workers(cluster);
    List<Job> active = board.catalog().jobs().active(cluster);
    return Reply.json(
        new Workers(
            alive.stream()
                .map(
                    worker ->
                        new Listed(
                            worker,
                            active.stream()
                                .filter(job -> job.measuring() && job.heldBy(worker))
                                .map(Job::id)
                                .findFirst()
                                .orElse(null)))
                .toList(),
            Stream.concat(
                    alive.stream().map(Worker::cluster),
                    active.stream().map(job -> job.order().cluster()))
                .distinct()
                .sorted()
                .map(board::budget)
                .toList()));
  }

  private static Route post(String name, Function<Request, Object> answer) {
    return Route.post(
        "/api/v1/workers/" + name,
        Grant.Need.WORK,
        MeasurementLimits.MOST_BYTES,
        (call, body) ->
            Reply.json(answer.apply(checked(call.allowing(), Bodies.parse(body, Request.class)))));
  }

  private static Request checked(Call call, Request request) {
    WorkerProtocol.Caller worker = request.worker();
    if (!call.grant().mayWork(Labels.checkedCluster(worker.cluster()))) {
      throw new HttpError(403, "the token lacks the scope work:" + worker.cluster());
    }
    Labels.checked(
        Map.of(
            "id",
            worker.id(),
            "name",
            worker.name(),
            "node",
            Objects.requireNonNullElse(worker.node(), ""),
            "failure",
            Objects.requireNonNullElse(request.failure(), "")));
    Optional.ofNullable(request.measurement()).ifPresent(MeasurementLimits::check);
    return request;
  }
}
