package dev.benchstream.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.alert.StubReceiver;
import dev.benchstream.api.OpenApi;
import dev.benchstream.cli.Cli;
import dev.benchstream.schemas.ManualClock;
import dev.benchstream.schemas.TestRuns;
import dev.benchstream.schemas.avro.Codec;
import dev.benchstream.schemas.avro.Topic;
import dev.benchstream.schemas.event.Window;
import dev.benchstream.schemas.run.RequestCounts;
import dev.benchstream.server.Histories;
import dev.benchstream.server.RunFiles;
import dev.benchstream.server.Subscriber;
import dev.benchstream.server.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Files in, through a real broker, to verdicts and alerts out. */
class PipelineTest {
  @TempDir Path folder;

  private TestServer start(Object... flags) {
    return TestServer.start(folder.resolve("data"), flags);
  }

  @Test
  void aStepOpensOneIncidentWhichNeitherARepeatNorARestartSendsAgain() throws IOException {
    Path east = RunFiles.writeStepDown(folder.resolve("east"), 200);
    new RunFiles(99, TestRuns.DAY_ZERO.plus(Duration.ofDays(20)), 640, 32, 64, 2, 0)
        .write(east.resolve("wider"));
    try (StubReceiver hook = new StubReceiver();
        TestServer server = start("--webhook", hook.uri("/hook"));
        Subscriber stream = new Subscriber(server.url(), "", "")) {
      assertThat(server.publish(east, "east", "--label", "image=v1").exit()).isZero();

      JsonNode runs = server.judged(17);
      assertThat(runs.findValuesAsText("verdict"))
          .startsWith("no_baseline", "regression")
          .contains("pass");
      assertThat(stream.await("incident", 1).get(0).get("change").asText()).isEqualTo("opened");
      OpenApi api = new OpenApi(server);
      api.check("Window", stream.await("window", 17).get(0));
      api.check("Run", stream.await("run", 17).get(0));
      api.check("RunDetail", server.get("/api/v1/runs/" + runs.at("/0/id").asText()));
      TestServer.until("the webhook is called", () -> !hook.accepted().isEmpty());

      assertThat(
              server
                  .publish(Files.move(east, folder.resolve("moved")), "east", "--label", "image=v1")
                  .exit())
          .isZero();
      server.drain();
      server.restart("--webhook", hook.uri("/hook"));
      server.drain();

      assertThat(server.judged(17)).isEqualTo(runs);
      assertThat(server.read(Topic.RUNS)).as("a repeat adds nothing to history").hasSize(17);
      assertThat(server.get("/api/v1/incidents").findValuesAsText("state")).containsExactly("open");
      assertThat(hook.accepted())
          .extracting(call -> call.json().get("type").asText())
          .containsExactly("incident.opened");
    }
  }

  @Test
  void theServersFiguresAreThoseOfCheck() throws IOException {
    Path run = new RunFiles(1, TestRuns.DAY_ZERO, 3000, 32, 8, 1, 50).write(folder.resolve("run"));
    try (TestServer server = start()) {
      server.publish(run, "east");

      JsonNode checked = Cli.run("check", run, "--json").json().at("/runs/0");
      JsonNode served = server.judged(1).get(0);

      assertThat(served.get("metrics")).isEqualTo(checked.get("metrics")).isNotEmpty();
      assertThat(served.get("requests")).isEqualTo(checked.get("requests"));
      assertThat(served.at("/requests/failed").asInt()).isEqualTo(60);
    }
  }

  @Test
  void noSecretPromptOrErrorBodyReachesAnyTopic() throws IOException {
    Path run = new RunFiles(1, TestRuns.DAY_ZERO, 100, 32, 8, 1, 10).write(folder.resolve("run"));
    Files.writeString(
        run.resolve(RunFiles.RECORDS),
        "{\"metadata\": \"" + RunFiles.PROMPT + "\n{}\n",
        StandardOpenOption.APPEND);
    try (TestServer server = start()) {
      Cli published = server.publish(run, "east");
      server.publish(Path.of(System.getProperty("project.root"), "examples", "all-failed"), "east");
      server.judged(2);

      String everything =
          published.out()
              + published.err()
              + Topic.inUse().stream()
                  .flatMap(topic -> server.read(topic).stream())
                  .map(message -> message.headers() + new String(message.value(), UTF_8))
                  .collect(Collectors.joining());

      assertThat(published.exit()).isEqualTo(2);
      assertThat(everything)
          .contains("acme/Demo-8B", "503", RunFiles.RECORDS + ":101")
          .doesNotContain(
              RunFiles.SECRET,
              RunFiles.PROMPT,
              "gateway",
              "mock internal error",
              folder.resolve("data").toString());
    }
  }

  @Test
  void aSummaryAndItsRecordsAreOneRunAndPublishingAgainRelabelsIt() throws IOException {
    Path whole = RunFiles.nightly(0, 200, 1).write(folder.resolve("whole"));
    Path summary =
        Files.copy(
            whole.resolve(RunFiles.SUMMARY),
            Files.createDirectory(folder.resolve("alone")).resolve(RunFiles.SUMMARY));
    try (TestServer server = start()) {
      server.publish(summary, "east", "--label", "gpu=a100");
      JsonNode before = server.judged(1).get(0);

      server.publish(whole, "east", "--label", "gpu=h100");
      server.drain();
      server.publish(summary, "east", "--label", "gpu=a100");
      server.drain();

      JsonNode after = server.judged(1).get(0);
      assertThat(after.get("id")).isEqualTo(before.get("id"));
      assertThat(after.at("/provenance/records").asInt()).isEqualTo(200);
      assertThat(server.get("/api/v1/series").findValuesAsText("gpu")).containsExactly("h100");
    }
  }

  @Test
  void garbageOnAnyTopicIsRejectedWithItsPlaceAndStopsNothing() throws IOException {
    List<Topic> topics = Topic.inUse().stream().filter(topic -> topic != Topic.WINDOWS).toList();
    byte[] foreign =
        Codec.WINDOWS.encode(
            new Window(
                "r",
                "east",
                null,
                null,
                null,
                Instant.EPOCH,
                RequestCounts.UNKNOWN,
                null,
                null,
                null,
                null,
                true,
                null));
    try (TestServer server = start()) {
      for (Topic topic : Topic.inUse()) {
        for (byte[] value :
            Arrays.asList(
                null,
                RunFiles.PROMPT.getBytes(UTF_8),
                new byte[] {0, 0, 0, 0, 7, 1, 2, 3, 4, 5, 6},
                foreign)) {
          server.sender().send(topic, "key", value, Map.of("cluster", "east")).join();
        }
      }
      server.publish(RunFiles.nightly(0, 200, 1).write(folder.resolve("run")), "east");

      assertThat(server.judged(1).at("/0/requests/ok").asInt()).isEqualTo(200);
      JsonNode rejections =
          server.awaitJson(
              "/api/v1/rejections", reply -> reply.path("rejections").size() >= 4 * topics.size());
      new OpenApi(server).check("RejectionPage", rejections);
      assertThat(rejections.toString())
          .contains("Confluent", "unknown schema", "runs-0@0")
          .doesNotContain(RunFiles.PROMPT);
    }
  }

  @Test
  void aRunThatGoesSilentEndsIncompleteAndItsRestCompletesItAfterARestart() throws IOException {
    Path run = RunFiles.nightly(0, 200, 1).write(folder.resolve("run"));
    List<String> lines = Files.readAllLines(run.resolve(RunFiles.RECORDS));
    ManualClock clock = new ManualClock(TestRuns.DAY_ZERO);
    try (TestServer server = TestServer.start(folder.resolve("data"), clock)) {
      Consumer<String> send =
          text ->
              server
                  .sender()
                  .send(Topic.RAW, "nightly-1", text.getBytes(UTF_8), Map.of("cluster", "east"))
                  .join();
      send.accept(String.join("\n", lines.subList(0, 80)));
      server.awaitJson("/api/v1/live", live -> live.at("/windows/0/requests/ok").asInt() == 80);

      clock.advance(Duration.ofMinutes(15));
      assertThat(server.judged(1).at("/0/verdict").asText()).isEqualTo("incomplete");
      server.awaitJson("/api/v1/live", live -> live.get("windows").isEmpty());

      server.restart();
      send.accept(String.join("\n", lines.subList(80, 200)));
      send.accept(Files.readString(run.resolve(RunFiles.SUMMARY)));

      JsonNode whole =
          server
              .awaitJson(
                  "/api/v1/runs",
                  reply -> reply.at("/runs/0/verdict").asText().equals("no_baseline"))
              .get("runs");
      assertThat(whole).hasSize(1);
      assertThat(whole.at("/0/metrics"))
          .isEqualTo(Cli.run("check", run, "--json").json().at("/runs/0/metrics"));
    }
  }

  @Test
  void aRegressionThatShowsOnlyAfterRelabellingIsAnnounced() {
    try (StubReceiver hook = new StubReceiver();
        TestServer server = start("--webhook", hook.uri("/hook"))) {
      server.store(
          IntStream.range(0, 16)
              .mapToObj(day -> Histories.day("east", day, day < 12 ? 1 : 0.85).model(null).build())
              .toList());
      assertThat(server.judged(16).findValuesAsText("verdict")).containsOnly("no_baseline");

      server.store(Histories.stepDown("east", 4));
      server.drain();

      assertThat(hook.accepted())
          .extracting(call -> call.json().get("type").asText())
          .containsExactly("incident.opened");
    }
  }

  @Test
  void aBackfilledRegressionIsAnnouncedOnceWhenNewRunsStillShowIt() {
    try (StubReceiver hook = new StubReceiver();
        TestServer server = start("--webhook", hook.uri("/hook"))) {
      server.store(
          IntStream.range(0, 16)
              .mapToObj(day -> Histories.day("east", day, day < 12 ? 1 : 0.85).backfill().build())
              .toList());
      server.drain();
      assertThat(hook.requests()).isEmpty();

      server.store(List.of(Histories.day("east", 16, 0.85).build()));
      server.store(List.of(Histories.day("east", 17, 0.85).build()));
      server.drain();

      assertThat(hook.accepted())
          .extracting(call -> call.json().get("type").asText())
          .containsExactly("incident.opened");
    }
  }

  @Test
  void aRecordThatGrowsPastKafkasLimitWhenEncodedStopsNothing() throws IOException {
    Path run = RunFiles.nightly(0, 8, 1).write(folder.resolve("run"));
    String value = Files.readString(run.resolve(RunFiles.RECORDS)) + "x\n".repeat(2_000_000);
    try (TestServer server = start()) {
      for (String text : List.of(value, "{\"benchstream\":\"finish\"}")) {
        server
            .sender()
            .send(Topic.RAW, "key", text.getBytes(UTF_8), Map.of("cluster", "east"))
            .join();
      }

      assertThat(server.judged(1).at("/0/requests/ok").asInt()).isEqualTo(8);
    }
  }

  @Test
  void aNewPolicyJudgesHistoryAgainWithoutNotifying() throws IOException {
    Path strict =
        Files.writeString(
            folder.resolve("strict.yaml"), "policy:\n  slos: ['time_to_first_token.p50<70ms']\n");
    try (StubReceiver hook = new StubReceiver();
        TestServer server = start("--webhook", hook.uri("/hook"))) {
      server.store(Histories.stepDown("east", 0));
      server.drain();

      server.restart("--webhook", hook.uri("/hook"), "--config", strict);
      server.awaitJson(
          "/api/v1/runs",
          reply -> Set.copyOf(reply.findValuesAsText("verdict")).equals(Set.of("regression")));
      server.drain();

      assertThat(server.get("/api/v1/incidents?state=open").get("incidents")).hasSize(1);
      assertThat(hook.requests()).isEmpty();
    }
  }
}
