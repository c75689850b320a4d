package dev.benchstream.api.decision;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.alert.StubReceiver;
import dev.benchstream.api.OpenApi;
import dev.benchstream.cli.Cli;
import dev.benchstream.schemas.ManualClock;
import dev.benchstream.schemas.TestRuns;
import dev.benchstream.schemas.avro.Codec;
import dev.benchstream.schemas.avro.Topic;
import dev.benchstream.schemas.decision.Decision;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.server.Histories;
import dev.benchstream.server.TestServer;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DecisionApiTest {
  @TempDir Path data;
  private final ManualClock clock =
      new ManualClock(TestRuns.DAY_ZERO.plus(Duration.ofDays(15)).plusSeconds(3600));
  private final StubReceiver hook = new StubReceiver();
  private TestServer server;
  private String incident;
  private String series;

  @BeforeEach
  void anIncidentIsOpen() throws IOException {
    server =
        TestServer.start(
            data,
            clock,
            "--webhook",
            hook.uri("/"),
            "--config",
            Files.writeString(data.resolve("c.yaml"), "alerts: {settle: 10ms}"));
    server.store(Histories.stepDown("east", 4));
    JsonNode open = server.get("/api/v1/incidents").at("/incidents/0");
    incident = open.get("id").asText();
    series = open.get("series").asText();
  }

  @AfterEach
  void stop() {
    server.close();
    hook.close();
  }

  private String decide(Object... args) throws IOException {
    Cli decided =
        server.command(
            Stream.concat(
                    Stream.of(args),
                    Stream.of("--reason", "a test", "--author", "oncall", "--json"))
                .toArray());
    assertThat(decided.exit()).as(decided.err()).isZero();
    new OpenApi(server).check("Recorded", decided.json());
    return decided.json().get("id").asText();
  }

  private void awaitState(String state) {
    server.awaitJson(
        "/api/v1/incidents/" + incident, reply -> reply.path("state").asText().equals(state));
  }

  private String verdictOf(TestRuns run) {
    Run built = run.build();
    server.store(List.of(built));
    return server.get("/api/v1/runs/" + built.id()).get("verdict").asText();
  }

  private List<String> notified() {
    server.drain();
    return hook.accepted().stream().map(call -> call.json().get("type").asText()).toList();
  }

  @Test
  void onlyAnAcceptanceLowersTheBar() throws IOException {
    decide("acknowledge", incident);
    awaitState("acknowledged");
    assertThat(verdictOf(Histories.day("east", 16, 0.85))).isEqualTo("regression");

    decide("accept", incident);
    awaitState("accepted");

    assertThat(verdictOf(Histories.day("east", 17, 0.85))).isEqualTo("pass");
    assertThat(notified()).containsExactly("incident.opened", "incident.resolved");
    assertThat(server.read(Topic.DECISIONS))
        .map(message -> Codec.DECISIONS.decode(message.value()))
        .extracting(Decision::author, Decision::time, Decision::reason)
        .containsOnly(tuple("oncall", clock.instant(), "a test"))
        .hasSize(2);
    assertThat(server.command("accept", incident, "--reason", "again").err())
        .contains("409", "accepted already");
  }

  @Test
  void aWaiverExpiresWithoutANewRunEvenAcrossARestart() throws IOException {
    decide("waive", incident, "--bound", "25%", "--ticket", "PERF-1", "--expires", "7d");
    assertThat(verdictOf(Histories.day("east", 16, 0.85))).isEqualTo("waived");
    assertThat(notified()).containsExactly("incident.opened");
    server.restart("--webhook", hook.uri("/"), "--config", data.resolve("c.yaml"));
    server.drain();

    clock.advance(Duration.ofDays(7).plusSeconds(1));

    server.awaitJson("/api/v1/incidents/" + incident, reply -> reply.get("waiver").isNull());
    assertThat(notified()).hasSize(2);
    assertThat(server.command("explain", series).out()).contains("PERF-1");
  }

  @Test
  void excludingRunsJudgesAgainKeepsTheOldVerdictsAndCanBeRevoked() throws IOException {
    List<String> exclusions = new ArrayList<>();
    for (int day = 12; day < 16; day++) {
      exclusions.add(decide("exclude", "east-" + day));
    }
    awaitState("superseded");
    server.drain();
    assertThat(server.get("/api/v1/runs/east-15").get("judgements").findValuesAsText("excluded"))
        .startsWith("true")
        .endsWith("false");

    for (String exclusion : exclusions) {
      decide("revoke", exclusion);
    }

    server.awaitJson("/api/v1/incidents?state=open", reply -> reply.get("incidents").size() == 1);
    assertThat(server.get("/api/v1/decisions?limit=5").get("decisions"))
        .extracting(decision -> decision.get("revoked").asBoolean())
        .containsExactly(false, false, false, false, true);
  }

  @Test
  void aSeriesCanBePinnedToAReleaseAndRetired() throws IOException {
    decide("pin", series, "--release", "commit=c1*", "--tolerance", "3");
    server.awaitJson("/api/v1/series/" + series, reply -> reply.at("/status/pinned").asBoolean());
    clock.advance(Duration.ofDays(30));
    assertThat(server.get("/api/v1/series/" + series).get("missing").asBoolean()).isTrue();

    decide("retire", series);

    server.awaitJson("/api/v1/series/" + series, reply -> !reply.get("missing").asBoolean());
    assertThat(server.command("decisions").out()).contains("retire", "\"east-1\",\"east-10\"");
  }

  @Test
  void aDecisionThatMakesNoSenseIsRefusedAndNotRecorded() {
    String signed = "{'author':'a','reason':'r',";
    String waiver = signed + "'kind':'waive','ticket':'T',";
    Map.of(
            "[1]",
            "must be a JSON object",
            "{'kind':'retire','series':'" + series + "','author':'a'}",
            "reason is needed",
            signed + "'kind':'exclude','run':'none'}",
            "there is no run",
            signed + "'kind':'accept','scope':'cluster=east','losses':[]}",
            "losses goes with an incident or a problem",
            signed + "'kind':'exclude','rnu':'x'}",
            "unknown field 'rnu'",
            signed + "'kind':'pin','series':'" + series + "','release':'release=v9'}",
            "no valid run",
            waiver + "'scope':'cluster=typo','bound_percent':5,'expires':'1d'}",
            "matches no series",
            waiver + "'scope':'cluster=east','expires':'1d'}",
            "bound_percent is needed",
            waiver + "'scope':'cluster=east','bound_percent':5,'expires':'2020-01-01'}",
            "in the future")
        .forEach(
            (body, message) -> {
              HttpResponse<String> response =
                  server.send("POST", "/api/v1/decisions", body.replace('\'', '"').getBytes(UTF_8));
              assertThat(response.statusCode()).as(body).isBetween(400, 404);
              assertThat(response.body()).contains(message);
            });

    assertThat(server.send("POST", "/api/v1/decisions", new byte[70_000]).statusCode())
        .isEqualTo(413);
    assertThat(server.read(Topic.DECISIONS)).isEmpty();
  }

  @Test
  void aRequestThatIsSentAgainWithItsKeyIsRecordedOnce() throws IOException {
    for (String words :
        List.of(
            "waive " + incident + " --bound 25 --ticket P-1 --expires 7d",
            "withdraw east-0",
            "accept " + incident)) {
      Object[] command = (words + " --idempotency-key " + words.split(" ")[0]).split(" ");
      String first = decide(command);
      server.drain();
      clock.advance(Duration.ofMinutes(1));
      assertThat(decide(command)).isEqualTo(first);
    }
    server.restart();

    Cli other =
        server.command("retire", series, "--reason", "other", "--idempotency-key", "accept");
    assertThat(other.err()).contains("422", "was used for another request");
    assertThat(
            server
                .send(
                    "POST",
                    "/api/v1/decisions",
                    "{\"kind\":\"retire\"}".getBytes(UTF_8),
                    "Idempotency-Key",
                    "k".repeat(256))
                .body())
        .contains("from 1 to 255 characters");
    assertThat(server.read(Topic.DECISIONS)).hasSize(3);
  }

  @Test
  void aCommandWhoseAnswerIsLostNamesTheKeyToRunItAgainWith() {
    try (StubReceiver failing = new StubReceiver()) {
      failing.answerAlways(StubReceiver.Answer.HANG_UP);
      Cli lost = Cli.run("accept", incident, "--reason", "r", "--server", failing.uri(""));
      assertThat(lost.err())
          .contains(
              "--idempotency-key " + failing.requests().get(0).headers().get("idempotency-key"));
    }
  }
}
