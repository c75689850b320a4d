package dev.benchstream.kafka;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.benchstream.config.TopicSettings;
import dev.benchstream.server.TestServer;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.junit.jupiter.api.Test;

class ClusterTest {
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
