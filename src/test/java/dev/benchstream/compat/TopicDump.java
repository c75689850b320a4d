package dev.benchstream.compat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.kafka.KafkaSettings;
import dev.benchstream.kafka.Sender;
import dev.benchstream.schemas.avro.Topic;
import dev.benchstream.server.TestServer;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;

/**
 * Everything that a server stored, and what its API then said, in one JSON file.
 *
 * @param answers by path
 */
record TopicDump(List<Entry> records, Map<String, JsonNode> answers) {
  /** A record of a topic; the value is base64. */
  record Entry(Topic topic, String key, Map<String, String> headers, String value) {
    byte[] bytes() {
      return Base64.getDecoder().decode(value);
    }
  }

  static TopicDump of(TestServer server, List<String> paths) {
    return new TopicDump(
        Topic.inUse().stream()
            .flatMap(topic -> server.read(topic).stream())
            .map(
                message ->
                    new Entry(
                        message.topic(),
                        message.key(),
                        message.headers(),
                        Base64.getEncoder().encodeToString(message.value())))
            .toList(),
        new TreeMap<>(paths.stream().collect(Collectors.toMap(path -> path, server::get))));
  }

  /** Writes these topics' records back, with no server running on them. */
  void restore(KafkaSettings kafka, Predicate<Topic> topics) {
    try (Admin admin = Admin.create(Map.of("bootstrap.servers", kafka.bootstrap()))) {
      admin
          .createTopics(
              records.stream()
                  .map(Entry::topic)
                  .filter(topic -> !Topic.inUse().contains(topic))
                  .distinct()
                  .map(topic -> new NewTopic(kafka.topics().name(topic), 1, (short) 1))
                  .toList())
          .all()
          .toCompletionStage()
          .toCompletableFuture()
          .join();
    }
    try (Sender sender = new Sender(kafka)) {
      records.stream()
          .filter(entry -> topics.test(entry.topic()))
          .map(entry -> sender.send(entry.topic(), entry.key(), entry.bytes(), entry.headers()))
          .toList()
          .forEach(CompletableFuture::join);
    }
  }
}
