package dev.benchstream.api.problem;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.benchstream.alert.StubGitHub;
import dev.benchstream.alert.StubReceiver;
import dev.benchstream.alert.StubReceiver.Received;
import dev.benchstream.api.OpenApi;
import dev.benchstream.config.Config;
import dev.benchstream.schemas.TestRuns;
import dev.benchstream.schemas.avro.Topic;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.server.Histories;
import dev.benchstream.server.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Teams, assignees and tickets, on one server with two problems. */
class OwnersTest {
  @TempDir Path folder;
  @AutoClose final StubReceiver runtime = new StubReceiver();
  @AutoClose final StubReceiver kernels = new StubReceiver();
  @AutoClose final StubReceiver nightly = new StubReceiver();
  @AutoClose final StubGitHub github = new StubGitHub(Clock.systemUTC());
  @AutoClose TestServer server;

  private static List<Run> history(
      String cluster, int from, int until, Map<String, String> labels) {
    return IntStream.range(from, until)
        .mapToObj(
            day -> {
              TestRuns run =
                  Histories.day(cluster, day, day < 12 || day > 15 ? 1 : 0.8)
                      .label("commit", cluster + day)
                      .label("gpus", "2");
              labels.forEach(run::label);
              return run.build();
            })
        .toList();
  }

  private List<String> clusters(String filter) {
    return server
        .get("/api/v1/problems?" + filter)
        .get("problems")
        .valueStream()
        .map(problem -> problem.at("/clusters/0").asText())
        .toList();
  }

  private String assign(String problem, String... flags) {
    return server
        .command(
            Stream.concat(
                    Stream.of("assign", "--problem", problem, "--reason", "mine", "--json"),
                    Stream.of(flags))
                .toArray())
        .json()
        .get("id")
        .asText();
  }

  @Test
  void aProblemGoesToItsTeamAndKeepsItsAssigneeAndTicket() throws IOException {
    Path token = Files.writeString(folder.resolve("token"), StubGitHub.TOKEN);
    Path settings =
        Files.writeString(
            folder.resolve("settings.yaml"),
            """
        policy: {gpu_hour_cost: 1.8}
        owners:
          - {team: everyone, match: {cluster: '*'}}
          - {team: kernels, match: 'cluster=*st'}
        alerts:
          settle: 50ms
          channels:
            - {name: runtime, type: webhook, events: [problem], url: '%s', match: {team: runtime}}
            - {name: kernels, type: webhook, url: '%s', match: {team: kernels}}
            - {name: nightly, type: webhook, url: '%s', match: {suite: night*}}
            - {name: issues, type: github, url: '%s', repository: acme/engine, secret_file: '%s', match: {team: runtime}}
        """
                .formatted(
                    runtime.uri("/"), kernels.uri("/"), nightly.uri("/"), github.url(), token));
    server = TestServer.start(folder.resolve("data"), "--config", settings);
    // The label comes and goes, as with a rerun that lacks it, and the series stays the same.
    server.store(history("east", 0, 5, Map.of()));
    server.store(history("east", 5, 12, Map.of("team", "runtime")));
    server.store(history("east", 12, 16, Map.of()));
    server.store(history("west", 0, 16, Map.of("suite", "nightly")));
    server.drain();

    assertThat(server.get("/api/v1/series").get("series")).hasSize(2);
    assertThat(runtime.requests())
        .singleElement()
        .extracting(Received::body)
        .asString()
        .contains("Team: runtime", "per million output tokens (+2")
        .doesNotContain("west");
    assertThat(List.of(kernels, nightly))
        .allSatisfy(
            hook ->
                assertThat(hook.requests())
                    .singleElement()
                    .extracting(call -> call.json().at("/data/cluster").asText())
                    .isEqualTo("west"));
    assertThat(clusters("team=kernels")).containsExactly("west");
    assertThat(clusters("ticket=1")).containsExactly("east");
    assertThat(clusters("ticket=")).containsExactly("west");

    String east = server.get("/api/v1/problems?team=runtime").at("/problems/0/id").asText();
    assign(east, "--assignee", "oncall");
    String ticket = assign(east, "--ticket", "PERF-7");
    assertThat(clusters("assignee=OnCall&ticket=PERF-7")).containsExactly("east");
    assertThat(clusters("assignee=")).containsExactly("west");
    assertThat(server.command("problems", "--team", "runtime").out())
        .containsPattern("runtime +oncall +PERF-7");
    assertThat(server.command("report", "--since", "2026-01-10", "--team", "runtime").out())
        .contains("oncall", "PERF-7", "Cost per million output tokens (1)")
        .doesNotContain("west");
    server.command("revoke", ticket, "--reason", "a typo");
    assertThat(server.command("explain", east).out())
        .contains("oncall", "/acme/engine/issues/1", "per million");
    OpenApi api = new OpenApi(server);
    api.check("ProblemDetail", server.get("/api/v1/problems/" + east));
    api.check("ProblemPage", server.get("/api/v1/problems"));
    api.check("DecisionPage", server.get("/api/v1/decisions"));
    api.check("Review", server.get("/api/v1/report?since=2026-01-10"));
    assertThat(server.get("/api/v1/owners").toString())
        .contains("[\"kernels\",\"runtime\"]", "[\"oncall\"]");

    String west = server.get("/api/v1/problems?team=kernels").at("/problems/0/id").asText();
    server.store(history("east", 16, 20, Map.of()));
    server.drain();
    assertThat(github.issues())
        .singleElement()
        .satisfies(
            issue -> {
              assertThat(issue.get("state").asText()).isEqualTo("closed");
              assertThat(issue.get("thread").toString()).contains("Assignee: oncall");
            });
    assertThat(server.get("/api/v1/problems/" + east).get("ticket").asText()).endsWith("/issues/1");
    assertThat(server.read(Topic.DELIVERIES))
        .noneMatch(record -> new String(record.value(), UTF_8).contains("s3cret"));

    server.command("merge", east, "--into", west, "--reason", "one cause");
    server.awaitJson(
        "/api/v1/problems/" + west,
        problem ->
            problem.get("assignee").asText().equals("oncall") && problem.get("teams").size() == 2);
    assign(west, "--assignee", "");
    assertThat(clusters("assignee=oncall")).isEmpty();
    assertThat(server.command("assign", "--problem", west, "--reason", "none").err())
        .contains("needs an assignee, a ticket or both");
  }

  @Test
  void anOwnerThatCouldMatchNothingIsRefused() throws IOException {
    Path settings =
        Files.writeString(
            folder.resolve("settings.yaml"), "owners: [{team: a, match: {modle: x}}]");

    assertThatThrownBy(() -> Config.load(settings))
        .hasMessageContainingAll("settings.yaml", "no series has the field modle");
  }
}
