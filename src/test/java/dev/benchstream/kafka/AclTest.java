package dev.benchstream.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.benchstream.chaos.Child;
import dev.benchstream.cli.Cli;
import dev.benchstream.cli.Main;
import dev.benchstream.client.ApiClient;
import dev.benchstream.server.Drain;
import dev.benchstream.server.RunFiles;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A broker that allows only what docs/operating/kafka.md lists. */
class AclTest {
  private static final String PLAIN =
      "org.apache.kafka.common.security.plain.PlainLoginModule required ";

  @TempDir Path folder;

  private static Map<String, String> login(String user) {
    return Map.of(
        "security.protocol",
        "SASL_PLAINTEXT",
        "sasl.mechanism",
        "PLAIN",
        "sasl.jaas.config",
        PLAIN + "username=\"" + user + "\" password=\"pw\";");
  }

  private Path loginFile(String user) throws IOException {
    return Files.write(
        folder.resolve(user), login(user).entrySet().stream().map(Object::toString).toList());
  }

  private static void allow(
      Admin admin, String user, ResourceType type, String prefix, AclOperation... operations)
      throws Exception {
    admin
        .createAcls(
            Stream.of(operations)
                .map(
                    operation ->
                        new AclBinding(
                            new ResourcePattern(type, prefix, PatternType.PREFIXED),
                            new AccessControlEntry(
                                "User:" + user, "*", operation, AclPermissionType.ALLOW)))
                .toList())
        .all()
        .get();
  }

  private EmbeddedBroker broker() {
    return EmbeddedBroker.start(
        folder.resolve("broker"),
        0,
        Uuid.randomUuid().toString(),
        Map.of(
            "listener.security.protocol.map", "PLAINTEXT:SASL_PLAINTEXT,CONTROLLER:PLAINTEXT",
            "inter.broker.listener.name", "PLAINTEXT",
            "sasl.enabled.mechanisms", "PLAIN",
            "sasl.mechanism.inter.broker.protocol", "PLAIN",
            "listener.name.plaintext.plain.sasl.jaas.config",
                PLAIN
                    + "username=\"admin\" password=\"pw\" user_admin=\"pw\" user_server=\"pw\" user_runner=\"pw\";",
            "authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
            "super.users", "User:admin;User:ANONYMOUS"));
  }

  @Test
  void aMissingGroupAclShowsInReadinessAndGrantingItIsEnough() throws Exception {
    int port = Child.freePort();
    ApiClient api = new ApiClient(URI.create("http://127.0.0.1:" + port), null, null);
    try (EmbeddedBroker broker = broker()) {
      KafkaSettings asAdmin =
          new KafkaSettings(broker.bootstrap(), login("admin"), TopicSettings.DEFAULTS);
      try (Admin admin = Clients.admin(asAdmin);
          Cluster cluster = new Cluster(asAdmin);
          Child server =
              new Child(
                  folder.resolve("log"),
                  Child.java(
                      Main.class,
                      "serve",
                      "--data",
                      folder.resolve("data"),
                      "--port",
                      port,
                      "--kafka",
                      broker.bootstrap(),
                      "--kafka-config",
                      loginFile("server")))) {
        cluster.prepareTopics();
        allow(
            admin,
            "server",
            ResourceType.TOPIC,
            "benchstream.",
            AclOperation.READ,
            AclOperation.WRITE);
        allow(admin, "runner", ResourceType.TOPIC, "benchstream.raw", AclOperation.WRITE);
        server.start();
        Path run = RunFiles.nightly(0, 100, 1).write(folder.resolve("run"));
        assertThat(
                Cli.run(
                        "publish",
                        run,
                        "--cluster",
                        "east",
                        "--kafka",
                        broker.bootstrap(),
                        "--kafka-config",
                        loginFile("runner"))
                    .exit())
            .isZero();

        await()
            .atMost(Duration.ofMinutes(2))
            .untilAsserted(
                () ->
                    assertThatThrownBy(() -> api.get("/readyz"))
                        .hasMessageContaining(
                            "503: these stages make no progress: aggregate, judge, normalize"));
        assertThat(Drain.metric(api, "benchstream_stage_stuck")).isEqualTo(3);
        assertThat(server.output())
            .contains(
                "Not authorized to access group", "cannot check the retention", "benchstream.runs");

        allow(admin, "server", ResourceType.GROUP, "benchstream.", AclOperation.READ);
        Drain.await(asAdmin, api);
        assertThat(api.get("/api/v1/runs").at("/runs/0/verdict").asText()).isEqualTo("no_baseline");
      }
    }
  }
}
