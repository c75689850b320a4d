package dev.benchstream.alert;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.alert.StubReceiver.Answer;
import dev.benchstream.alert.StubReceiver.Received;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.server.Histories;
import dev.benchstream.server.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** From runs on a real broker to calls at the receivers. */
class NotificationsTest {
  @AutoClose private final StubReceiver healthy = new StubReceiver();
  @AutoClose private final StubReceiver troubled = new StubReceiver();
  private Path folder;
  private Path config;

  @BeforeEach
  void configure(@TempDir Path scratch) throws IOException {
    folder = scratch;
    config =
        Files.writeString(
            folder.resolve("config.yaml"),
            """
        alerts:
          settle: 200ms
          channels:
            - {name: troubled, type: webhook, url: '%s'}
            - {name: healthy, type: webhook, url: '%s'}
        """
                .formatted(troubled.uri("/"), healthy.uri("/")));
  }

  private static List<Run> recovery(String cluster) {
    return IntStream.range(16, 22).mapToObj(day -> Histories.day(cluster, day, 1).build()).toList();
  }

  /** As a receiver sees them that drops the repeats of an id. */
  private static List<String> news(StubReceiver receiver) {
    Map<String, String> byId = new LinkedHashMap<>();
    for (Received call : receiver.accepted()) {
      byId.put(
          call.headers().get("webhook-id"),
          call.json().at("/data/cluster").asText() + " " + call.json().path("type").asText());
    }
    return List.copyOf(byId.values());
  }

  private static void awaitNews(StubReceiver receiver, String... expected) {
    await()
        .atMost(TestServer.PATIENCE)
        .untilAsserted(() -> assertThat(news(receiver)).containsExactly(expected));
  }

  @Test
  void aHangingChannelHoldsUpNoOtherAndLosesNothingInARestart() {
    troubled.answerAlways(Answer.HANG);
    try (TestServer server = TestServer.start(folder.resolve("data"), "--config", config)) {
      server.store(Histories.stepDown("east", 4));
      TestServer.until("the call hangs", () -> !troubled.requests().isEmpty());
      server.store(recovery("east"));
      awaitNews(healthy, "east incident.opened", "east incident.resolved");
      assertThat(troubled.accepted()).isEmpty();
      TestServer.until(
          "the server has both answers",
          () ->
              server
                  .send("GET", "/metrics", null)
                  .body()
                  .contains(
                      "benchstream_deliveries_total{channel=\"healthy\",outcome=\"delivered\"} 2"));

      server.close();
      troubled.answerAlways(Answer.OK);
      server.restart("--config", config);

      awaitNews(troubled, "east incident.opened", "east incident.resolved");
      assertThat(troubled.accepted().get(0).headers().get("webhook-id"))
          .isEqualTo(troubled.requests().get(0).headers().get("webhook-id"));
      server.store(Histories.stepDown("west", 4));
      awaitNews(healthy, "east incident.opened", "east incident.resolved", "west incident.opened");
      assertThat(healthy.requests()).as("nothing is sent again after a clean stop").hasSize(3);
    }
  }

  @Test
  void aSecondServerDeliversWhatTheFirstCouldNot() {
    troubled.answerAlways(Answer.status(503));
    try (TestServer first = TestServer.start(folder.resolve("first"), "--config", config)) {
      first.store(Histories.stepDown("east", 4));
      TestServer.until("a call fails", () -> !troubled.requests().isEmpty());
      Object[] sameTopics =
          Stream.concat(first.kafkaFlags().stream(), Stream.of("--config", config)).toArray();
      try (TestServer second = TestServer.start(folder.resolve("second"), sameTopics)) {
        first.close();
        troubled.answerAlways(Answer.OK);

        awaitNews(troubled, "east incident.opened");
        assertThat(troubled.accepted().get(0).json().at("/data/url").asText())
            .startsWith(second.url() + "/#/incidents/");
      }
    }
  }

  @Test
  void aRefusingChannelShowsOnEveryServerUntilItsMessageArrives() {
    troubled.answerAlways(Answer.status(400).saying("s3cret"));
    try (TestServer server = TestServer.start(folder.resolve("data"), "--config", config)) {
      server.store(Histories.stepDown("east", 4));
      server.drain();
      Object[] sameTopics =
          Stream.concat(server.kafkaFlags().stream(), Stream.of("--config", config)).toArray();
      try (TestServer other = TestServer.start(folder.resolve("other"), sameTopics)) {
        JsonNode channels = other.get("/api/v1/channels").get("channels");
        assertThat(channels.findValuesAsText("failing")).containsExactly("true", "false");
        assertThat(channels.at("/0/reason").asText()).isEqualTo("HTTP 400");
        assertThat(other.get("/readyz").get("failing_channels")).hasToString("[\"troubled\"]");
        assertThat(other.metric("benchstream_channel_failing")).isEqualTo(1);
        assertThat(other.metric("benchstream_channel_refused_messages")).isEqualTo(1);
      }

      server.close();
      troubled.answerAlways(Answer.OK);
      server.restart("--config", config);
      awaitNews(troubled, "east incident.opened");
      server.awaitJson("/readyz", reply -> reply.path("failing_channels").isEmpty());
    }
  }

  private void configure(String name, String cluster) throws IOException {
    Files.writeString(
        config,
        "alerts: {settle: 200ms, channels: [{name: %s, type: webhook, url: '%s', match: {cluster: '%s'}}]}"
            .formatted(name, healthy.uri("/"), cluster));
  }

  @Test
  void aNewOrWidenedChannelHearsOnceOfWhatIsOpen() throws IOException {
    try (TestServer server = TestServer.start(folder.resolve("data"))) {
      for (String cluster : List.of("east", "west", "mended")) {
        server.store(Histories.stepDown(cluster, 4));
      }
      server.store(recovery("mended"));
      server.drain();
      configure("new", "east");
      server.restart("--config", config);
      awaitNews(healthy, "east incident.opened");
      server.drain();

      configure("new", "*");
      server.restart("--config", config);
      awaitNews(healthy, "east incident.opened", "west incident.opened");
      server.drain();

      server.restart("--config", config);
      server.store(recovery("west"));
      awaitNews(healthy, "east incident.opened", "west incident.opened", "west incident.resolved");
      assertThat(healthy.requests()).hasSize(3);
    }
  }

  @Test
  void aBackfilledRegressionIsNotAnnounced() {
    try (TestServer server = TestServer.start(folder.resolve("data"), "--config", config)) {
      server.store(
          IntStream.range(0, 16)
              .mapToObj(day -> Histories.day("past", day, day < 12 ? 1 : 0.85).backfill().build())
              .toList());
      server.awaitJson("/api/v1/incidents", reply -> reply.path("incidents").size() == 1);
      // Calls are made in order, so this one shows that the first was passed over.
      server.store(Histories.stepDown("east", 4));

      awaitNews(healthy, "east incident.opened");
    }
  }
}
