package dev.benchstream.worker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.alert.StubReceiver;
import dev.benchstream.cli.Cli;
import dev.benchstream.cli.Repository;
import dev.benchstream.client.ApiClient;
import dev.benchstream.git.Git;
import dev.benchstream.ingest.find.FindOptions;
import dev.benchstream.ingest.identity.Settings;
import dev.benchstream.schemas.run.Selector;
import dev.benchstream.schemas.run.Source;
import dev.benchstream.server.MovableClock;
import dev.benchstream.server.RunFiles;
import dev.benchstream.server.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;

/** A repository, a server with a webhook, and nightly sweeps of five loads on node n1. */
public final class Team implements AutoCloseable {
  static final List<Integer> LOADS = List.of(2, 4, 6, 8, 12);
  private static final int NIGHTS = 8;

  /**
   * Takes the next prepared result of its commit's speed and its load, and waits while there is a
   * file "wait".
   */
  private static final String SCRIPT =
      """
      echo "$BENCHSTREAM_COMMIT $BENCHSTREAM_SERIES_CONCURRENCY $$" >>"$0/measured"
      while [ -e "$0/wait" ]; do sleep 0.05; done
      mv "$(ls -d "$0/ready/$(cat state)/$BENCHSTREAM_SERIES_CONCURRENCY"/* | head -n 1)" "$BENCHSTREAM_RESULTS"
      """;

  public final MovableClock clock = new MovableClock(Instant.now());
  public final StubReceiver hook = new StubReceiver();
  public final Repository repository;
  public final TestServer server;
  final Path folder;
  final Path settings;
  final List<String> said = new CopyOnWriteArrayList<>();
  private final Map<WorkerLoop, Thread> workers = new HashMap<>();
  private final String good;
  private int serial;

  public Team(Path folder, String moreSettings) throws IOException {
    this.folder = folder;
    repository = Repository.create(folder.resolve("engine"));
    good = repository.commit("fast");
    settings =
        Files.writeString(
            folder.resolve("server.yaml"),
            "links: {commit: 'https://git.example.com/{commit}'}\nalerts: {settle: 100ms, channels: [{name: hook, type: webhook, url: '%s', events: [problem, incident]}]}\n%s"
                .formatted(hook.uri("/"), moreSettings));
    server = TestServer.start(folder.resolve("data"), clock, "--config", settings);
    for (int night = NIGHTS; night > 0; night--) {
      sweep(folder.resolve("history"), Duration.ofDays(night), 1);
    }
    publish(folder.resolve("history"), good);
    server.judged(NIGHTS * LOADS.size());
    for (int load : LOADS) {
      for (int copy = 0; copy < 10; copy++) {
        run(
            folder.resolve("ready/fast/" + load + "/" + copy),
            Duration.ofMinutes(20 - copy),
            load,
            1);
        run(
            folder.resolve("ready/slow/" + load + "/" + copy),
            Duration.ofMinutes(20 - copy),
            load,
            1.3);
      }
    }
  }

  private void run(Path into, Duration ago, int load, double slow) throws IOException {
    new RunFiles(serial++, clock.instant().minus(ago), 120, 8, load, slow, 0).write(into);
  }

  private void sweep(Path into, Duration ago, double slow) throws IOException {
    for (int load : LOADS) {
      run(into.resolve(ago.toHours() + "-" + load), ago.minusMinutes(load), load, slow);
    }
  }

  private void publish(Path files, String commit) {
    Cli done =
        server.publish(
            files,
            "east",
            "--label",
            "commit=" + commit,
            "--label",
            "node=n1",
            "--label",
            "branch=main",
            "--label",
            "gpu=H100");
    assertThat(done.exit()).as(done.err()).isZero();
  }

  /** Commits these states, and returns their ids. */
  public List<String> commit(String... states) throws IOException {
    List<String> ids = new ArrayList<>();
    for (String state : states) {
      ids.add(repository.commit(state));
    }
    return ids;
  }

  /** Publishes a sweep of this commit that is 30% slower than usual. */
  public void slowNight(String commit) throws IOException {
    sweep(folder.resolve("tonight"), Duration.ofHours(1), 1.3);
    publish(folder.resolve("tonight"), commit);
  }

  public List<String> command() {
    return List.of("sh", "-c", SCRIPT, folder.toString());
  }

  /** Returns once the server knows of it. An empty node is none. */
  public WorkerLoop worker(String node, String match) {
    return worker(node, match, command(), clock);
  }

  WorkerLoop worker(String node, String match, List<String> command, Clock own) {
    Settings given =
        new Settings()
            .offerLabels(
                node.isEmpty() ? Map.of() : Map.of("node", node),
                new Source(Source.Kind.FLAG, "--label"));
    TaskRunner runner =
        new TaskRunner(
            new Script(new Git(repository.folder()), command),
            new FindOptions("east", given, null, false),
            new ApiClient(server.url(), null, null),
            folder.resolve("state-" + node),
            own,
            said::add);
    WorkerLoop worker =
        new WorkerLoop(
            runner,
            "host",
            Selector.parse(match),
            new WorkerLoop.Pace(Duration.ofMillis(100), null, Duration.ofDays(1)));
    Thread thread =
        new Thread(
            () -> {
              try {
                worker.run();
              } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
              }
            });
    workers.put(worker, thread);
    thread.start();
    server.awaitJson(
        "/api/v1/workers",
        all -> all.findValuesAsText("name").contains(node.isEmpty() ? "host" : node));
    return worker;
  }

  /** Makes the script wait, or go on. */
  public void hold(boolean waits) throws IOException {
    if (waits) {
      Files.createFile(folder.resolve("wait"));
    } else {
      Files.delete(folder.resolve("wait"));
    }
  }

  /** Each start of the script: its commit, load and process id. */
  public List<String[]> measured() throws IOException {
    Path log = folder.resolve("measured");
    return Files.exists(log)
        ? Files.readAllLines(log).stream().map(line -> line.split(" ", -1)).toList()
        : List.of();
  }

  /** Waits until the jobs, oldest first, read like "rerun done, bisect running". */
  public JsonNode awaitJobs(String expected) {
    AtomicReference<JsonNode> jobs = new AtomicReference<>();
    await()
        .atMost(TestServer.PATIENCE)
        .pollInterval(Duration.ofMillis(50))
        .untilAsserted(
            () -> {
              jobs.set(server.get("/api/v1/jobs").get("jobs"));
              List<String> states = new ArrayList<>();
              jobs.get()
                  .forEach(
                      job ->
                          states.add(
                              0, job.get("kind").asText() + " " + job.get("state").asText()));
              assertThat(String.join(", ", states))
                  .as("%s %s", jobs.get(), said)
                  .isEqualTo(expected);
            });
    return jobs.get();
  }

  /** The types of the messages on problems, or on incidents, once all are sent. */
  List<String> told(String kind) {
    server.drain();
    return hook.requests().stream()
        .map(call -> call.json().get("type").asText())
        .filter(type -> type.startsWith(kind))
        .toList();
  }

  void stop(WorkerLoop worker) {
    worker.stop();
    TestServer.until("the worker ends", () -> !workers.get(worker).isAlive());
  }

  @Override
  public void close() {
    workers.keySet().forEach(this::stop);
    server.close();
    hook.close();
  }
}
