package dev.benchstream.api.node;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.alert.StubReceiver;
import dev.benchstream.cli.Cli;
import dev.benchstream.schemas.SimulatedPool;
import dev.benchstream.schemas.TestRuns;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.server.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A pool with a node that becomes slow, from a real broker to what people see. */
class NodeApiTest {
  @AutoClose private final StubReceiver slack = new StubReceiver();
  @AutoClose private TestServer server;
  private final SimulatedPool pool = new SimulatedPool(1, 6, 0.03);

  @BeforeEach
  void start(@TempDir Path folder) throws IOException {
    Path config =
        Files.writeString(
            folder.resolve("config.yaml"),
            "alerts: {settle: 200ms, channels: [{name: slack, type: slack, url: '%s'}]}"
                .formatted(slack.uri("/")));
    server =
        TestServer.start(
            folder.resolve("data"),
            Clock.fixed(TestRuns.DAY_ZERO.plus(Duration.ofDays(26)), ZoneOffset.UTC),
            "--config",
            config);
  }

  private void store(List<Run> runs) {
    server.store(runs);
    server.drain();
  }

  private List<String> told() {
    return slack.accepted().stream().map(call -> call.json().get("text").asText()).toList();
  }

  @Test
  void aSlowNodeIsListedToldOnceAndRetired() {
    SimulatedPool.Speed speed = (model, night, node) -> node == 0 && night >= 15 ? 0.88 : 1;
    store(pool.nights(0, 15, speed));
    for (int night = 15; night < 26; night++) {
      store(pool.nights(night, night + 1, speed));
    }

    JsonNode problem = server.get("/api/v1/problems?state=open").at("/problems/0");
    assertThat(problem.get("nodes")).hasToString("[\"n0\"]");
    assertThat(told())
        .singleElement()
        .asString()
        .contains("node n0 on east", "Points to machines")
        .doesNotContain("commit");
    JsonNode nodes = server.get("/api/v1/nodes?cluster=east").get("nodes");
    assertThat(nodes).hasSize(6);
    assertThat(nodes.get(0).get("state").asText()).isEqualTo("slow");
    assertThat(nodes.get(0).get("problem")).isEqualTo(problem.get("id"));
    assertThat(server.command("nodes").out()).containsPattern("east +n0 +slow +-\\d+\\.\\d%");

    Cli retired =
        server.command("retire", "--node", "n0", "--cluster", "east", "--reason", "drained");
    assertThat(retired.exit()).as(retired.err()).isZero();
    server.drain();
    assertThat(server.get("/api/v1/problems?state=open").get("problems")).isEmpty();
    assertThat(told()).hasSize(2).last().asString().contains("the node has left its pool");
    assertThat(server.command("nodes").out()).containsPattern("n0 +retired");
  }

  @Test
  void aCollapseThatOneNodeSawIsToldAndWantsARerun() {
    store(pool.nights(10, 25, SimulatedPool.Speed.STEADY));
    store(pool.job(0, 25, 2, 0.7));

    assertThat(told())
        .singleElement()
        .asString()
        .contains(
            "commits c24..c25",
            "Only one node, n2, has seen this, so a rerun on another node is wanted");
    assertThat(server.get("/api/v1/reruns").get("reruns")).isNotEmpty();

    store(pool.job(0, 25, 3, 0.7));
    assertThat(server.get("/api/v1/reruns").get("reruns")).isEmpty();
    assertThat(server.get("/api/v1/problems").at("/problems/0/rerun").isTextual()).isFalse();
  }
}
