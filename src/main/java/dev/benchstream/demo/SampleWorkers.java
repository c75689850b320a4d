package dev.benchstream.demo;

import dev.benchstream.client.ApiClient;
import dev.benchstream.git.Git;
import dev.benchstream.ingest.find.FindOptions;
import dev.benchstream.ingest.identity.Settings;
import dev.benchstream.schemas.run.Selector;
import dev.benchstream.schemas.run.Source;
import dev.benchstream.schemas.text.UserError;
import dev.benchstream.worker.Script;
import dev.benchstream.worker.TaskRunner;
import dev.benchstream.worker.WorkerLoop;
import java.net.URI;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A worker for each of the sample's clusters, which calls the server over HTTP as any other does.
 */
final class SampleWorkers implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(SampleWorkers.class);

  private final List<WorkerLoop> workers = new ArrayList<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();

  SampleWorkers(URI server, Path repository, Path state, Clock clock) {
    Script script = new Script(new Git(repository), SampleScript.command());
    for (String cluster : Story.CLUSTERS) {
      Source demo = new Source(Source.Kind.FLAG, "demo");
      Settings given =
          new Settings()
              .offerLabels(Story.SAMPLE, demo)
              .offerLabels(Map.of("node", cluster + "-spare"), demo);
      TaskRunner runner =
          new TaskRunner(
              script,
              new FindOptions(cluster, given, null, false),
              new ApiClient(server, null, null),
              state,
              clock,
              line -> {});
      WorkerLoop worker =
          new WorkerLoop(
              runner,
              cluster,
              Selector.ALL,
              new WorkerLoop.Pace(Duration.ofSeconds(1), null, Duration.ofMinutes(1)));
      workers.add(worker);
      threads.execute(() -> run(worker));
    }
  }

  private static void run(WorkerLoop worker) {
    try {
      worker.run();
    } catch (UserError e) {
      LOG.warn("a sample worker has stopped: {}", e.getMessage());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void close() {
    workers.forEach(WorkerLoop::stop);
    threads.shutdown();
    try {
      threads.awaitTermination(10, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
