package dev.benchstream.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.alert.StubReceiver;
import dev.benchstream.client.ApiClient;
import dev.benchstream.server.TestServer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * All that users get out of publishing some runs, which no disturbance may change.
 *
 * @param runs by id: counts, figures, soundness and verdict
 * @param notifications one for each distinct message id, since a message may be delivered twice
 */
record Outcome(Map<String, JsonNode> runs, List<String> incidents, List<String> notifications) {
  static Outcome of(ApiClient server, StubReceiver hook) {
    return new Outcome(
        server
            .get("/api/v1/runs?limit=1000")
            .get("runs")
            .valueStream()
            .collect(Collectors.toMap(run -> run.get("id").asText(), run -> run)),
        server
            .get("/api/v1/incidents")
            .get("incidents")
            .valueStream()
            .map(
                incident ->
                    incident.get("cluster")
                        + " "
                        + incident.get("state")
                        + " "
                        + incident.at("/first_bad/run"))
            .sorted()
            .toList(),
        hook.accepted().stream()
            .collect(
                Collectors.toMap(
                    call -> call.headers().get("webhook-id"),
                    call -> call.json().get("type").asText(),
                    (one, again) -> one))
            .values()
            .stream()
            .sorted()
            .toList());
  }

  static Outcome undisturbed(Path data, Map<String, Path> filesByCluster) {
    try (StubReceiver hook = new StubReceiver();
        TestServer server = TestServer.start(data, "--webhook", hook.uri("/"))) {
      filesByCluster.forEach(
          (cluster, files) -> assertThat(server.publish(files, cluster).exit()).isZero());
      server.drain();
      Outcome outcome = of(new ApiClient(server.url(), null, null), hook);
      assertThat(outcome.notifications())
          .hasSize(filesByCluster.size())
          .containsOnly("incident.opened");
      return outcome;
    }
  }

  void assertSameAs(Outcome expected) {
    assertThat(runs.keySet()).isEqualTo(expected.runs.keySet());
    runs.forEach((id, run) -> assertThat(run).isEqualTo(expected.runs.get(id)));
    assertThat(incidents).isEqualTo(expected.incidents);
    assertThat(notifications).isEqualTo(expected.notifications);
  }
}
