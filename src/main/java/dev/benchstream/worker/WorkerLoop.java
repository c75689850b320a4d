package dev.benchstream.worker;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.job.WorkerProtocol.Caller;
import dev.benchstream.job.WorkerProtocol.Request;
import dev.benchstream.job.WorkerProtocol.Task;
import dev.benchstream.schemas.run.Selector;
import dev.benchstream.schemas.text.Faults;
import dev.benchstream.schemas.text.Json;
import dev.benchstream.schemas.text.UserError;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Claims tasks from a server one at a time, and reports on each. */
public final class WorkerLoop {
  /** How long a worker that is to leave waits for a server that is away. */
  private static final Duration LONGEST_OUTAGE = Duration.ofMinutes(5);

  /**
   * How long a worker waits.
   *
   * @param poll between calls to the server
   * @param idle leave when nothing has been wanted for so long; null to stay
   * @param timeout of one run
   */
  public record Pace(Duration poll, @Nullable Duration idle, Duration timeout) {}

  private final TaskRunner runner;
  private final Caller self;
  private final Pace pace;
  private final Clock clock;
  private final CountDownLatch stop = new CountDownLatch(1);

  public WorkerLoop(TaskRunner runner, String host, Selector match, Pace pace) {
    this.runner = runner;
    this.pace = pace;
    clock = runner.clock();
    String node = runner.node();
    self =
        new Caller(
            UUID.randomUUID().toString(),
            node == null ? host : node,
            runner.options().cluster(),
            node,
            match);
  }

  /** Ends the run in hand, and gives its job back. For any thread. */
  public void stop() {
    stop.countDown();
  }

  /**
   * Returns when it is stopped, or has been idle long enough. Throws if the server turns it away.
   */
  public void run() throws InterruptedException {
    Request plain = new Request(self, null, 0, null, null);
    // A server that is not there at the start is more likely mistyped than restarting.
    JsonNode answer = runner.api().patiently(() -> post("claim", plain));
    runner
        .say()
        .accept("taking the jobs of cluster " + self.cluster() + " from " + runner.api().server());
    try {
      Instant busy = clock.instant();
      while (answer != null) {
        if (answer.hasNonNull("task")) {
          work(Json.MAPPER.convertValue(answer.get("task"), Task.class));
          busy = clock.instant();
        } else if ((pace.idle != null && !clock.instant().isBefore(busy.plus(pace.idle)))
            || pause()) {
          return;
        }
        answer = stop.getCount() == 0 ? null : persist("claim", plain);
      }
    } finally {
      try {
        post("leave", plain);
      } catch (UserError away) {
        // Its lease ends by itself.
      }
    }
  }

  private void work(Task task) throws InterruptedException {
    Request about = new Request(self, task.job(), task.run(), null, null);
    try (TaskLease lease =
        new TaskLease(
            () -> post("heartbeat", about).path("go_on").asBoolean(),
            pace.poll,
            pace.timeout,
            stop,
            clock)) {
      try {
        TaskRunner.Made made = runner.run(task, lease).orElse(null);
        if (made == null) {
          runner
              .say()
              .accept(
                  "stopped the run: its job has ended, or this worker or its server is going away");
        } else {
          persist("result", new Request(self, task.job(), task.run(), null, made.measurement()));
        }
      } catch (UserError | IOException | UncheckedIOException e) {
        String why = Script.clipped("On " + self.name() + ", " + Faults.describe(e) + ".");
        runner.say().accept("failed: " + Faults.describe(e));
        persist("result", new Request(self, task.job(), task.run(), why, null));
      }
    }
  }

  /** Calls until there is an answer; null if it is stopped first. */
  private @Nullable JsonNode persist(String route, Request request) throws InterruptedException {
    Instant since = clock.instant();
    for (boolean first = true; ; first = false) {
      try {
        return post(route, request);
      } catch (UserError e) {
        if (!runner.api().mayPass(e)
            || (pace.idle != null && clock.instant().isAfter(since.plus(LONGEST_OUTAGE)))) {
          throw e;
        }
        if (first) {
          runner.say().accept(e.getMessage() + "; trying again");
        }
      }
      if (pause()) {
        return null;
      }
    }
  }

  /** Returns whether it is to stop. */
  private boolean pause() throws InterruptedException {
    return stop.await(pace.poll.toMillis(), TimeUnit.MILLISECONDS);
  }

  private JsonNode post(String route, Request request) {
    return runner.api().post("/api/v1/workers/" + route, request);
  }
}
