package dev.benchstream.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchstream.cli.Cli;
import dev.benchstream.schemas.avro.Topic;
import dev.benchstream.server.RunFiles;
import dev.benchstream.server.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.kafka.common.Uuid;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SaslTest {
  private static final String PLAIN =
      "org.apache.kafka.common.security.plain.PlainLoginModule required ";

  @TempDir Path folder;

  private Path clientFile(String name, String login) throws IOException {
    return Files.writeString(
        folder.resolve(name),
        "security.protocol=SASL_PLAINTEXT\nsasl.mechanism=PLAIN\nsasl.jaas.config="
            + PLAIN
            + login
            + "\n");
  }

  @Test
  void everyClientUsesTheGivenSettingsAndNoFaultShowsThePassword() throws IOException {
    Path right = clientFile("right", "username=\"bench\" password=\"s3cret\";");
    Path run = RunFiles.nightly(0, 100, 1).write(folder.resolve("run"));
    Path topics =
        Files.writeString(
            folder.resolve("c.yaml"), "topics: {partitions: 2, requests_retention: 2d}");
    Map<String, String> sasl =
        Map.of(
            "listener.security.protocol.map",
            "PLAINTEXT:SASL_PLAINTEXT,CONTROLLER:PLAINTEXT",
            "inter.broker.listener.name",
            "PLAINTEXT",
            "sasl.enabled.mechanisms",
            "PLAIN",
            "sasl.mechanism.inter.broker.protocol",
            "PLAIN",
            "listener.name.plaintext.plain.sasl.jaas.config",
            PLAIN + "username=\"bench\" password=\"s3cret\" user_bench=\"s3cret\";");

    try (EmbeddedBroker broker =
            EmbeddedBroker.start(folder.resolve("broker"), 0, Uuid.randomUuid().toString(), sasl);
        TestServer server =
            TestServer.start(
                folder.resolve("data"),
                "--kafka",
                broker.bootstrap(),
                "--kafka-config",
                right,
                "--config",
                topics);
        org.apache.kafka.clients.admin.Admin admin = Clients.admin(server.kafka())) {
      Function<Path, Cli> publish =
          client ->
              Cli.run(
                  "publish",
                  run,
                  "--cluster",
                  "east",
                  "--kafka",
                  broker.bootstrap(),
                  "--topic-prefix",
                  server.kafka().topics().prefix(),
                  "--kafka-config",
                  client);
      Cli refused = publish.apply(clientFile("wrong", "username=\"bench\" password=\"s3cret-2\";"));
      Cli malformed = publish.apply(clientFile("malformed", "username=\"bench\" password s3cret;"));

      assertThat(publish.apply(right).exit()).isZero();
      assertThat(server.judged(1).at("/0/requests/ok").asInt()).isEqualTo(100);
      assertThat(refused.err())
          .contains("Authentication failed")
          .doesNotContain("s3cret")
          .hasLineCount(1);
      assertThat(malformed.err())
          .contains("sasl.jaas.config is malformed")
          .doesNotContain("s3cret");
      String raw = server.kafka().topics().name(Topic.RAW);
      assertThat(
              admin
                  .describeTopics(List.of(raw))
                  .allTopicNames()
                  .toCompletionStage()
                  .toCompletableFuture()
                  .join()
                  .get(raw)
                  .partitions())
          .hasSize(2);
    }
  }
}
