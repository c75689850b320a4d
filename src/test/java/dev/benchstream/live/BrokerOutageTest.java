package dev.benchstream.live;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.ingest.find.FindOptions;
import dev.benchstream.ingest.identity.Settings;
import dev.benchstream.kafka.EmbeddedBroker;
import dev.benchstream.kafka.RawPublisher;
import dev.benchstream.publish.Destination;
import dev.benchstream.publish.Results;
import dev.benchstream.server.TestServer;
import java.net.URI;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Clock;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BrokerOutageTest {
  @TempDir Path folder;

  @Test
  void anUploadIsRefusedAndALiveRunCatchesUp() throws Exception {
    Path results = Files.createDirectory(folder.resolve("results"));
    Path hasty =
        Files.writeString(
            folder.resolve("client.properties"),
            "delivery.timeout.ms=2000\nrequest.timeout.ms=1500\nmax.block.ms=2000\n");
    EmbeddedBroker broker = EmbeddedBroker.start(folder.resolve("kafka"), 0);
    String address = broker.bootstrap();
    try (TestServer server =
        TestServer.start(folder.resolve("data"), "--kafka", address, "--kafka-config", hasty)) {
      List<String> notices = new CopyOnWriteArrayList<>();
      Following following =
          Following.start(
              new Follower(
                  Artifacts.all(results),
                  FindOptions.forCluster("east"),
                  new Settings(),
                  () -> Destination.kafka(RawPublisher.connect(server.kafka())),
                  Clock.systemUTC()),
              null,
              notices::add);
      Files.writeString(results.resolve(Results.JSONL), Results.lines(0, 10));
      server.awaitJson("/api/v1/live", live -> live.findValuesAsText("ok").contains("10"));

      broker.close();
      Files.writeString(
          results.resolve(Results.JSONL),
          Results.lines(10, Results.REQUESTS),
          StandardOpenOption.APPEND);
      Files.writeString(results.resolve(Results.SUMMARY), Results.summary());
      HttpResponse<String> upload =
          server.send("POST", "/api/v1/uploads?cluster=west", Results.summary().getBytes(UTF_8));
      assertThat(upload.statusCode()).as(upload.body()).isEqualTo(503);
      TestServer.until("the outage is noticed", () -> !notices.isEmpty());

      broker =
          EmbeddedBroker.start(folder.resolve("kafka"), URI.create("kafka://" + address).getPort());
      following.end(true);
      assertThat(following.await(TestServer.PATIENCE).runs()).hasSize(1);
      JsonNode run =
          server
              .awaitJson("/api/v1/runs?cluster=east", page -> page.path("runs").size() == 1)
              .at("/runs/0");
      assertThat(run.get("validity").asText() + " " + run.at("/requests/ok")).isEqualTo("valid 36");
    } finally {
      broker.close();
    }
  }
}
