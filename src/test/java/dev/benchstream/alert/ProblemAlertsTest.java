package dev.benchstream.alert;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.cli.Cli;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.server.Histories;
import dev.benchstream.server.MovableClock;
import dev.benchstream.server.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** From sweeps on a real broker to what people and programs are told. */
class ProblemAlertsTest {
  @AutoClose private final StubReceiver slack = new StubReceiver();
  @AutoClose private final StubReceiver pager = new StubReceiver();
  @AutoClose private final StubReceiver hook = new StubReceiver();
  @AutoClose private final StubReceiver manager = new StubReceiver();
  @AutoClose private TestServer server;
  private final MovableClock clock = new MovableClock(Instant.now());

  private Path config;

  @BeforeEach
  void start(@TempDir Path folder) throws IOException {
    Path key = Files.writeString(folder.resolve("key"), "k".repeat(32));
    config =
        Files.writeString(
            folder.resolve("config.yaml"),
            """
            alerts:
              settle: 200ms
              channels:
                - {name: slack, type: slack, url: '%s'}
                - {name: pager, type: pagerduty, url: '%s', secret_file: '%s', match: {cluster: west}}
                - {name: hook, type: webhook, url: '%s', events: [problem, rerun, silence]}
                - {name: manager, type: alertmanager, url: '%s'}
            """
                .formatted(slack.uri("/"), pager.uri("/"), key, hook.uri("/"), manager.uri("/")));
    server = TestServer.start(folder.resolve("data"), clock, "--config", config);
  }

  private void store(List<Run> runs) {
    server.store(runs);
    server.drain();
  }

  /** Also waits for what the new time brings about. */
  private void skip(Duration time, String lastNews) {
    clock.skip(time);
    TestServer.until(lastNews, () -> told(hook, "/type").contains(lastNews));
    server.drain();
  }

  private static List<String> told(StubReceiver receiver, String field) {
    return receiver.accepted().stream()
        .map(call -> call.json().at(field).asText().lines().findFirst().orElseThrow())
        .toList();
  }

  private JsonNode decide(String words) {
    Cli decided =
        server.command((Object[]) (words + " --reason test --author oncall --json").split(" "));
    assertThat(decided.exit()).as(decided.err()).isZero();
    server.drain();
    return decided.json();
  }

  @Test
  void oneCommitIsOneMessageThenOneAnHourThenItsEnd() {
    for (String cluster : List.of("east", "west", "north")) {
      store(Histories.sweep(cluster, "A", 0, 12, 1));
    }
    store(Histories.sweep("north", "A", 12, 13, 1));
    store(Histories.sweep("east", "A", 12, 13, 0.7));
    assertThat(slack.accepted().get(0).json().get("text").asText())
        .contains(
            "3 series of A on east, at loads 2 to 32",
            "commits c11..c12",
            "Did not move: 3 series of A on north");
    assertThat(pager.requests()).isEmpty();

    store(Histories.sweep("west", "A", 12, 13, 0.7));
    assertThat(told(slack, "/text")).containsExactly("Regression");
    assertThat(told(pager, "/event_action"))
        .as("as soon as it reaches their cluster")
        .containsExactly("trigger");
    String problem = server.get("/api/v1/problems").at("/problems/0/id").asText();
    assertThat(told(manager, "/0/labels/problem"))
        .hasSizeGreaterThanOrEqualTo(6)
        .containsOnly(problem);

    skip(Duration.ofHours(1), "problem.updated");
    decide("acknowledge --problem " + problem);
    String waiver =
        decide("waive --problem " + problem + " --bound 60 --ticket P-1 --expires 7d")
            .get("id")
            .asText();
    decide("revoke --all " + waiver);
    decide("accept --scope model=A");
    assertThat(told(slack, "/text"))
        .containsExactly(
            "Regression",
            "Regression has grown",
            "Waived",
            "Regression, no longer waived",
            "Accepted as the new level");
    assertThat(told(pager, "/event_action"))
        .containsExactly("trigger", "trigger", "acknowledge", "resolve", "trigger", "resolve");
    assertThat(told(pager, "/dedup_key")).containsOnly("benchstream-" + problem);
    assertThat(told(hook, "/type"))
        .containsExactly(
            "problem.opened",
            "problem.updated",
            "problem.waived",
            "problem.opened",
            "problem.resolved");
  }

  /** Twelve nights of two models, the last of them so long ago. */
  private List<Run> recentNights(String cluster, Duration ago, double lastSpeed) {
    Instant last = clock.instant().minus(ago);
    return IntStream.range(0, 24)
        .mapToObj(
            i ->
                Histories.day(cluster, i / 2, i == 23 ? lastSpeed : 1)
                    .id(cluster + i)
                    .model(i % 2 == 0 ? "A" : "B")
                    .at(last.minus(Duration.ofDays(11 - i / 2)))
                    .build())
        .toList();
  }

  @Test
  void aDoubtAsksForOneRerunAndAGoodOneEndsIt() throws IOException {
    store(recentNights("east", Duration.ofHours(1), 0.8));
    JsonNode wanted = server.get("/api/v1/reruns").get("reruns");
    assertThat(wanted)
        .singleElement()
        .satisfies(rerun -> assertThat(rerun.get("run").asText()).isEqualTo("east23"));
    assertThat(server.command("reruns").out()).contains("c11", "run it again");
    skip(Duration.ofMinutes(11), "rerun.wanted");
    assertThat(hook.accepted().get(0).json().at("/data/reruns")).isEqualTo(wanted);

    store(
        List.of(
            Histories.day("east", 11, 1)
                .model("B")
                .at(clock.instant())
                .label("build", "rerun")
                .build()));
    assertThat(server.get("/api/v1/reruns").get("reruns")).isEmpty();
    assertThat(told(hook, "/type")).containsExactly("rerun.wanted");
    assertThat(slack.requests()).isEmpty();
  }

  @Test
  void aClusterThatStopsReportingIsToldOnceAndOldResultsTellNobody() {
    store(recentNights("east", Duration.ofHours(1), 1));
    store(recentNights("old", Duration.ofDays(30), 1));
    server.close();
    clock.skip(Duration.ofDays(4));
    server.restart("--config", config);
    server.drain();
    assertThat(slack.requests()).as("runs may have waited for the server").isEmpty();

    skip(Duration.ofMinutes(10), "silence.opened");
    assertThat(slack.accepted().get(0).json().get("text").asText())
        .startsWith("Silent")
        .contains("2 series of A and B on east");
    assertThat(told(manager, "/0/labels/alertname")).containsOnly("BenchmarkSilence");
    assertThat(server.get("/api/v1/incidents").get("incidents")).isEmpty();

    decide("retire --scope cluster=east");
    skip(Duration.ofMinutes(1), "silence.resolved");
    assertThat(told(slack, "/text")).containsExactly("Silent", "No longer silent");
  }

  @Test
  void aMessageListsOnlyTheSeriesThatAreStillRegressed() {
    store(Histories.sweep("east", "Accepted", 0, 12, 1));
    store(Histories.sweep("east", "Accepted", 12, 15, 0.5));
    decide("accept --scope model=Accepted");
    store(Histories.sweep("east", "Late", 0, 12, 1));
    store(Histories.sweep("east", "Late", 12, 15, 0.8));

    assertThat(server.get("/api/v1/problems").get("problems")).hasSize(1);
    assertThat(slack.accepted()).hasSize(3);
    assertThat(slack.accepted().get(2).json().get("text").asText())
        .contains("3 series of Late")
        .doesNotContain("• Accepted", "50.0%");
  }
}
