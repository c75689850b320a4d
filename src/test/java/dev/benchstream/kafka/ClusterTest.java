package dev.benchstream.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.config.Config;
import dev.benchstream.schemas.avro.Topic;
import dev.benchstream.server.Histories;
import dev.benchstream.server.RunFiles;
import dev.benchstream.server.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.server.policy.CreateTopicPolicy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClusterTest {
  /** Refuses what MSK Serverless does. */
  public static final class Managed implements CreateTopicPolicy {
    @Override
    public void validate(RequestMetadata topic) {
      if (topic.configs().containsKey("min.insync.replicas")
          || Integer.parseInt(topic.configs().getOrDefault("max.message.bytes", "0")) > 8 << 20) {
        throw new PolicyViolationException("not on this plan");
      }
    }

    @Override
    public void configure(Map<String, ?> settings) {}

    @Override
    public void close() {}
  }

  @Test
  void aManagedClusterNeedsOnlyItsMessageSizeToBeSet(@TempDir Path folder) throws IOException {
    Path small =
        Files.writeString(folder.resolve("c.yaml"), "topics: {max_message_bytes: 8388608}");
    try (EmbeddedBroker broker =
        EmbeddedBroker.start(
            folder.resolve("broker"),
            0,
            Uuid.randomUuid().toString(),
            Map.of("create.topic.policy.class.name", Managed.class.getName()))) {
      try (Cluster usual = new Cluster(new KafkaSettings(broker.bootstrap()))) {
        assertThatThrownBy(usual::prepareTopics)
            .hasMessageContaining("not on this plan")
            .hasMessageContaining("topics.max_message_bytes");
      }
      try (Cluster cluster =
          new Cluster(
              new KafkaSettings(broker.bootstrap(), Map.of(), Config.load(small).topics()))) {
        assertThat(cluster.prepareTopics()).containsOnlyKeys(Topic.inUse());
      }
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRunnerWhoseClockIsHoursAheadCanPublish(boolean topicIsOlder) throws Exception {
    KafkaSettings kafka =
        new KafkaSettings(
            TestServer.bootstrap(),
            Map.of(),
            TopicSettings.DEFAULTS.withPrefix("ahead-" + topicIsOlder + "."));
    String raw = kafka.topics().name(Topic.RAW);
    try (Admin admin = Clients.admin(kafka);
        Cluster cluster = new Cluster(kafka);
        KafkaProducer<byte[], byte[]> runner = Clients.producer(kafka)) {
      if (topicIsOlder) {
        admin.createTopics(List.of(new NewTopic(raw, 1, (short) 1))).all().get();
        TestServer.until(
            "the topic is listed", () -> admin.listTopics().names().get().contains(raw));
      }
      cluster.prepareTopics();
      long ahead = Instant.now().plus(Duration.ofHours(2)).toEpochMilli();

      // A changed setting takes a moment to reach the partition.
      await()
          .atMost(TestServer.PATIENCE)
          .ignoreExceptions()
          .until(
              () ->
                  runner
                          .send(new ProducerRecord<>(raw, 0, ahead, new byte[1], new byte[1]))
                          .get()
                          .timestamp()
                      < ahead);
    }
  }

  @Test
  void aRunThatStayedOpenPastRetentionIsIncompleteAfterARestart(@TempDir Path folder)
      throws Exception {
    Path run = RunFiles.nightly(0, 200, 1).write(folder.resolve("run"));
    List<String> lines = Files.readAllLines(run.resolve(RunFiles.RECORDS));
    Map<String, String> headers = Map.of("cluster", "east", "model", "m", "concurrency", "8");
    Path onePartition = Files.writeString(folder.resolve("c.yaml"), "topics: {partitions: 1}");
    try (TestServer server = TestServer.start(folder.resolve("data"), "--config", onePartition);
        Admin admin = Clients.admin(server.kafka())) {
      server
          .sender()
          .send(Topic.RAW, "long", String.join("\n", lines.subList(0, 80)).getBytes(UTF_8), headers)
          .join();
      server.drain();
      TopicPartition requests = new TopicPartition(server.kafka().topics().name(Topic.REQUESTS), 0);
      admin.deleteRecords(Map.of(requests, RecordsToDelete.beforeOffset(-1))).all().get();

      server.restart();
      for (String value :
          List.of(String.join("\n", lines.subList(80, 200)), "{\"benchstream\":\"finish\"}")) {
        server.sender().send(Topic.RAW, "long", value.getBytes(UTF_8), headers).join();
      }

      JsonNode stored = server.judged(1).get(0);
      assertThat(stored.get("validity").asText()).isEqualTo("incomplete");
      assertThat(stored.get("findings").toString()).contains("expired from Kafka");
    }
  }

  @Test
  void aResultThatItsTopicRefusesIsRejectedAndStopsNothing(@TempDir Path folder) throws Exception {
    try (TestServer server = TestServer.start(folder.resolve("data"));
        Admin admin = Clients.admin(server.kafka())) {
      ConfigResource runs =
          new ConfigResource(ConfigResource.Type.TOPIC, server.kafka().topics().name(Topic.RUNS));
      admin
          .incrementalAlterConfigs(
              Map.of(
                  runs,
                  List.of(
                      new AlterConfigOp(
                          new ConfigEntry("max.message.bytes", "500"), AlterConfigOp.OpType.SET))))
          .all()
          .get();

      server.publish(RunFiles.nightly(0, 200, 1).write(folder.resolve("run")), "east");
      server.drain();

      assertThat(server.get("/api/v1/rejections").toString()).contains("too large for the topic");
    }
  }

  @Test
  void aServerJoinsNoGroupUntilItsCatalogIsRebuilt(@TempDir Path folder) throws Exception {
    try (TestServer server = TestServer.start(folder.resolve("data"));
        Admin admin = Clients.admin(server.kafka())) {
      server.store(Histories.stepDown("east", 0));
      server.drain();
      List<String> groups =
          Stream.of("normalize", "aggregate", "judge")
              .map(server.kafka().topics().prefix()::concat)
              .toList();
      Callable<Integer> members =
          () ->
              admin.describeConsumerGroups(groups).all().get().values().stream()
                  .mapToInt(group -> group.members().size())
                  .sum();
      assertThat(members.call()).isEqualTo(3);

      // With its last records gone, the topic's end cannot be reached until another comes.
      TopicPartition runs = new TopicPartition(server.kafka().topics().name(Topic.RUNS), 0);
      server.close();
      admin.deleteRecords(Map.of(runs, RecordsToDelete.beforeOffset(-1))).all().get();
      Files.delete(folder.resolve("data/catalog.db"));
      server.restartWithoutWaiting();
      await()
          .during(Duration.ofSeconds(3))
          .atMost(TestServer.PATIENCE)
          .until(() -> members.call() == 0);

      server.sender().send(Topic.RUNS, "any", new byte[1], Map.of()).join();
      TestServer.until("it has joined", () -> members.call() == 3);
    }
  }

  @Test
  void aHistoryTopicThatWouldExpireIsRefused() throws Exception {
    KafkaSettings kafka =
        new KafkaSettings(
            TestServer.bootstrap(), Map.of(), TopicSettings.DEFAULTS.withPrefix("made-by-hand."));
    try (Admin admin = Clients.admin(kafka);
        Cluster cluster = new Cluster(kafka)) {
      admin.createTopics(List.of(new NewTopic("made-by-hand.runs", 1, (short) 1))).all().get();
      TestServer.until(
          "the topic is listed",
          () -> admin.listTopics().names().get().contains("made-by-hand.runs"));

      assertThatThrownBy(cluster::prepareTopics)
          .hasMessageContaining("made-by-hand.runs holds history, so it needs retention.ms=-1");
    }
  }
}
