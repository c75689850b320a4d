package dev.benchstream.worker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.api.OpenApi;
import dev.benchstream.cli.Cli;
import dev.benchstream.client.ApiClient;
import dev.benchstream.job.WorkerProtocol;
import dev.benchstream.schemas.job.Worker;
import dev.benchstream.schemas.run.Selector;
import dev.benchstream.server.RunFiles;
import dev.benchstream.server.TestServer;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Real workers, repositories and scripts against a real server. */
class WorkerTest {
  @TempDir Path folder;

  private static String problemId(Team team) {
    return team.server
        .awaitJson("/api/v1/problems", page -> !page.get("problems").isEmpty())
        .at("/problems/0/id")
        .asText();
  }

  @Test
  void aSlowNightIsRerunOnAnotherNodeAndEndsWithANamedCommit() throws IOException {
    try (Team team = new Team(folder, "")) {
      List<String> commits = team.commit("fast", "fast", "slow", "slow", "slow", "slow");
      team.worker("n1", "");
      WorkerLoop other = team.worker("n2", "");
      team.hold(true);
      team.slowNight(commits.get(5));

      JsonNode rerun = team.awaitJobs("rerun running").get(0);
      assertThat(rerun.at("/lease/name").asText()).isEqualTo("n2");
      assertThat(rerun.get("points")).hasSize(3);
      assertThat(team.told("")).isEmpty();
      assertThat(team.server.command("explain", problemId(team)).out())
          .contains("nobody is told before a rerun");
      team.hold(false);
      team.awaitJobs("rerun done, bisect done");
      team.stop(other);

      assertThat(team.told("problem")).containsExactly("problem.opened", "problem.bisected");
      assertThat(team.told("incident")).hasSize(Team.LOADS.size()).containsOnly("incident.opened");
      assertThat(
              team.hook
                  .requests()
                  .get(team.hook.requests().size() - 1)
                  .json()
                  .at("/data/text")
                  .asText())
          .contains(
              "Culprit found",
              "the culprit is " + commits.get(2) + " (Be slow), by ci",
              "https://git.example.com/" + commits.get(2),
              "Points to code");
      OpenApi api = new OpenApi(team.server);
      JsonNode problem =
          api.check(
              "/api/v1/problems/{id}",
              team.server.send("GET", "/api/v1/problems/" + problemId(team), null));
      assertThat(problem.get("culprit").asText()).isEqualTo(commits.get(2));
      assertThat(problem.at("/jobs/0/measurements"))
          .hasSize(team.measured().size() - 3)
          .allMatch(point -> point.get("value").isNumber());
      api.check("/api/v1/jobs", team.server.send("GET", "/api/v1/jobs", null));
      assertThat(
              api.check("/api/v1/workers", team.server.send("GET", "/api/v1/workers", null))
                  .at("/budgets/0/used")
                  .asInt())
          .isEqualTo(team.measured().size());
      // Only the rerun's runs are published, and into the nightly's series.
      assertThat(team.server.get("/api/v1/runs?label=node=n2").get("runs"))
          .hasSize(3)
          .allSatisfy(
              run ->
                  assertThat(run.get("labels").toString())
                      .contains("H100", "main", "rerun-", commits.get(5)));
      assertThat(team.server.get("/api/v1/series").get("series")).hasSize(Team.LOADS.size());
      assertThat(team.server.command("jobs").out())
          .contains("The culprit is", "n1", "of its 60 runs");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "policy: {slos: ['time_to_first_token.p50 < SLOms']}"})
  void aSickNodePagesNobodyAndLeavesNothingOpen(String policy) throws IOException {
    try (Team team = new Team(folder, policy.replace("SLO", "115"))) {
      String commit = team.commit("fast").get(0);
      team.worker("n2", "");
      team.slowNight(commit);

      assertThat(team.awaitJobs("rerun done").at("/0/refutes").asBoolean()).isTrue();
      assertThat(team.told("")).isEmpty();
      assertThat(team.measured()).hasSize(3);
      assertThat(team.server.get("/api/v1/incidents?state=open").get("incidents")).isEmpty();
      assertThat(team.server.get("/api/v1/problems").get("problems"))
          .singleElement()
          .matches(problem -> problem.get("one_off").asBoolean());
    }
  }

  @Test
  void withoutAWorkerForItALossIsToldAtOnceAndALateRerunClosesIt() throws IOException {
    try (Team team = new Team(folder, "")) {
      team.worker("n2", "gpu=B200");
      team.slowNight(team.commit("fast").get(0));

      assertThat(team.awaitJobs("rerun wanted").at("/0/waits_for").asText())
          .isEqualTo("No worker can run it.");
      assertThat(team.told("problem")).containsExactly("problem.opened");

      List<Object> once =
          new ArrayList<>(
              List.of(
                  "worker",
                  "--server",
                  team.server.url(),
                  "--cluster",
                  "east",
                  "--git",
                  team.repository.folder(),
                  "--state",
                  folder.resolve("once"),
                  "--match",
                  "concurrency=8",
                  "--label",
                  "backend=stray",
                  "--once",
                  "--idle",
                  "2s",
                  "--"));
      once.addAll(team.command());
      Cli done = Cli.runWith(Map.of("SLURM_JOB_NODELIST", "n7"), once.toArray());

      assertThat(done.exit()).as(done.err()).isZero();
      assertThat(team.measured()).singleElement().matches(start -> start[1].equals("8"));
      assertThat(team.server.get("/api/v1/runs?label=node=n7").get("runs")).hasSize(1);
      assertThat(team.server.get("/api/v1/workers").findValuesAsText("name")).containsExactly("n2");
      team.awaitJobs("rerun done");
      assertThat(team.told("problem")).containsExactly("problem.opened", "problem.resolved");
    }
  }

  @Test
  void aForksCommitIsNeverRunAndTheNightIsToldAllTheSame() throws IOException {
    try (Team team = new Team(folder, "")) {
      team.repository.git("checkout", "-qb", "fork");
      String foreign = team.commit("slow").get(0);
      team.repository.git("checkout", "-q", "main");
      team.worker("n2", "");
      team.slowNight(foreign);

      JsonNode job = team.awaitJobs("rerun failed").get(0);
      assertThat(job.get("reason").asText()).contains("is not on refs/heads/main");
      assertThat(job.get("failures").asInt()).isEqualTo(2);
      assertThat(team.measured()).isEmpty();
      assertThat(team.told("problem")).containsExactly("problem.opened");
    }
  }

  @Test
  void aLossWaitsTwoHoursAtMostAndCancellingEndsTheRunInHand() throws IOException {
    try (Team team = new Team(folder, "")) {
      team.hold(true);
      // Runs arrive by the real clock.
      team.clock.skip(Duration.ofMinutes(116));
      team.worker("n2", "", team.command(), Clock.systemUTC());
      team.slowNight(team.commit("slow").get(0));
      String job = team.awaitJobs("rerun running").at("/0/id").asText();
      assertThat(team.told("")).isEmpty();

      for (int minute = 0; minute < 5; minute++) {
        team.clock.skip(Duration.ofMinutes(1));
        Instant skipped = team.clock.instant().minusSeconds(10);
        team.server.awaitJson(
            "/api/v1/workers",
            all -> Instant.parse(all.at("/workers/0/seen").asText()).isAfter(skipped));
      }
      TestServer.until("it is told", () -> !team.told("problem").isEmpty());
      team.awaitJobs("rerun running");

      assertThat(team.server.command("jobs", "--cancel", job, "--author", "oncall").out())
          .contains("Cancelled by oncall.");
      long script = Long.parseLong(team.measured().get(0)[2]);
      TestServer.until("the script ends", () -> ProcessHandle.of(script).isEmpty());
      team.server.drain();
      team.awaitJobs("rerun cancelled");
    }
  }

  @Test
  void aSearchKeepsToItsBudgetGoesOnAtAnotherWorkerAndCanPointToMachines() throws IOException {
    try (Team team = new Team(folder, "jobs: {daily_runs: 100, clusters: {east: 5}}")) {
      team.slowNight(team.commit("fast", "fast").get(1));
      String problem = problemId(team);
      team.server.command("jobs", "--cancel", team.awaitJobs("rerun wanted").at("/0/id").asText());
      assertThat(team.server.command("jobs", "--bisect", problem).exit()).isZero();
      assertThat(team.server.command("jobs", "--bisect", problem).err()).contains("409", "already");

      WorkerLoop first = team.worker("n2", "");
      team.server.awaitJson(
          "/api/v1/jobs", page -> page.at("/jobs/0/waits_for").asText().contains("4 of 5 runs"));
      team.stop(first);
      team.awaitJobs("rerun cancelled, bisect wanted");
      team.clock.skip(Duration.ofHours(25));
      team.server.restart("--config", team.settings);
      team.worker("n3", "");

      JsonNode search = team.awaitJobs("rerun cancelled, bisect done").get(0);
      assertThat(
              team.server
                  .get("/api/v1/jobs/" + search.get("id").asText())
                  .get("measurements")
                  .findValuesAsText("node"))
          .containsExactly("n2", "n2", "n2", "n2", "n3", "n3");
      assertThat(team.told("problem")).containsExactly("problem.opened", "problem.bisected");
      assertThat(team.server.get("/api/v1/problems/" + problem).get("points_to").asText())
          .isEqualTo("machines");
    }
  }

  @Test
  void aSearchThatMeasuresAnotherWorkloadSaysNothingOfTheProblem() throws IOException {
    try (Team team = new Team(folder, "")) {
      team.slowNight(team.commit("slow", "slow").get(1));
      team.server.command("jobs", "--cancel", team.awaitJobs("rerun wanted").at("/0/id").asText());
      team.server.command("jobs", "--bisect", problemId(team));
      new RunFiles(99, team.clock.instant(), 120, 8, 3, 1, 0)
          .write(folder.resolve("ready/fast/3/0"));
      team.worker(
          "n2",
          "",
          Stream.concat(
                  Stream.of("env", "BENCHSTREAM_SERIES_CONCURRENCY=3"), team.command().stream())
              .toList(),
          team.clock);

      assertThat(team.awaitJobs("rerun cancelled, bisect failed").at("/0/reason").asText())
          .contains("other work");
      assertThat(team.told("problem")).containsExactly("problem.opened");
    }
  }

  @Test
  void ofManyClaimsOneGetsTheStepAndASilentWorkerLosesIt() throws IOException {
    try (Team team = new Team(folder, "")) {
      team.slowNight(team.commit("slow").get(0));
      team.awaitJobs("rerun wanted");
      ApiClient api = new ApiClient(team.server.url(), null, null);
      IntFunction<WorkerProtocol.Caller> caller =
          n -> new WorkerProtocol.Caller("w" + n, "w" + n, "east", null, Selector.ALL);
      IntFunction<JsonNode> claim =
          n ->
              api.patiently(
                      () ->
                          api.post(
                              "/api/v1/workers/claim",
                              new WorkerProtocol.Request(caller.apply(n), null, 0, null, null)))
                  .get("task");

      List<JsonNode> tasks =
          Flux.range(0, 6)
              .flatMapSequential(
                  n ->
                      Mono.fromSupplier(() -> claim.apply(n))
                          .subscribeOn(Schedulers.boundedElastic()))
              .collectList()
              .block();
      assertThat(tasks).filteredOn(task -> !task.isNull()).hasSize(1);
      int winner =
          IntStream.range(0, 6).filter(n -> !tasks.get(n).isNull()).findFirst().orElseThrow();
      assertThat(claim.apply(winner))
          .as("a claim whose answer was lost")
          .isEqualTo(tasks.get(winner));

      team.clock.skip(Worker.LEASE);
      TestServer.until("another gets it", () -> !claim.apply(7).isNull());
      WorkerProtocol.Request late =
          new WorkerProtocol.Request(
              caller.apply(winner), tasks.get(winner).get("job").asText(), 1, null, null);
      assertThat(api.post("/api/v1/workers/heartbeat", late).get("go_on").asBoolean()).isFalse();
      api.post("/api/v1/workers/result", late);
      assertThat(team.awaitJobs("rerun running").at("/0/next").asInt()).isZero();

      team.server.command("accept", "--problem", problemId(team), "--reason", "known");
      team.awaitJobs("rerun cancelled");
    }
  }

  @Test
  void aWorkerNeedsItsOwnScopeForItsClusterAndAWholeBody() throws IOException {
    Path tokens =
        Files.writeString(
            folder.resolve("tokens"),
            "ci publish-secret-0123 read,decide,publish:east\nw worker-secret-01234 work:east\nl lab-secret-0123456 work:lab\n");
    try (TestServer server = TestServer.start(folder.resolve("data"), "--tokens", tokens)) {
      BiFunction<String, String, String> claim =
          (secret, worker) -> {
            HttpResponse<String> answer =
                server.send(
                    "POST",
                    "/api/v1/workers/claim",
                    ("{\"worker\": " + worker + "}").getBytes(UTF_8),
                    "Authorization",
                    "Bearer " + secret);
            return answer.statusCode() + " " + answer.body();
          };
      String east = "{\"id\": \"a\", \"name\": \"a\", \"cluster\": \"east\", \"match\": {}}";

      assertThat(claim.apply("worker-secret-01234", east)).startsWith("200 {\"task\":null}");
      assertThat(claim.apply("publish-secret-0123", east)).startsWith("403").contains("scope work");
      assertThat(claim.apply("worker-secret-01234", east.replace("east", "west")))
          .startsWith("403")
          .contains("work:west");
      assertThat(
              server
                  .send(
                      "POST",
                      "/api/v1/workers/leave",
                      ("{\"worker\": " + east.replace("east", "lab") + "}").getBytes(UTF_8),
                      "Authorization",
                      "Bearer lab-secret-0123456")
                  .body())
          .contains("another cluster");
      assertThat(claim.apply("worker-secret-01234", "{\"id\": \"a\"}"))
          .startsWith("400")
          .contains("worker.name is missing");
    }
  }
}
