package dev.benchstream.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.benchstream.catalog.Catalog;
import dev.benchstream.client.ApiClient;
import dev.benchstream.kafka.KafkaSettings;
import dev.benchstream.kafka.TopicEnds;
import dev.benchstream.pipeline.Delivered;
import dev.benchstream.schemas.avro.Topic;
import dev.benchstream.schemas.text.UserError;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Tells when servers have nothing left to do, so that a test can say that something did not happen.
 * Each stage reports the offsets before which all is dealt with and its output acknowledged. If
 * those are the topics' ends, and the ends did not move meanwhile, nothing more will come.
 */
public final class Drain {
  private static final Pattern POSITION =
      Pattern.compile("benchstream_stage_position_records\\{stage=\"(.+)\"} (\\S+)");
  private static final List<Topic> HISTORY =
      Topic.inUse().stream().filter(Topic::isHistory).toList();

  private Drain() {}

  public static void await(KafkaSettings kafka, ApiClient... servers) {
    try (TopicEnds topics = new TopicEnds(kafka)) {
      org.awaitility.Awaitility.await("the pipeline is idle")
          .atMost(Duration.ofMinutes(4))
          .pollInterval(Duration.ofMillis(50))
          .ignoreExceptionsInstanceOf(UserError.class)
          .untilAsserted(
              () -> {
                Map<Topic, Long> ends = topics.now();
                assertReached(ends, servers);
                assertThat(topics.now()).isEqualTo(ends);
              });
    }
  }

  private static void assertReached(Map<Topic, Long> ends, ApiClient... servers) {
    Map<String, Double> shared = new HashMap<>();
    for (ApiClient server : servers) {
      server.get("/readyz");
      Map<String, Double> own = new HashMap<>();
      page(server).stream()
          .map(POSITION::matcher)
          .filter(Matcher::matches)
          .forEach(line -> own.put(line.group(1), Double.valueOf(line.group(2))));
      assertThat(own.remove("catalog")).as("catalog").isEqualTo(sum(ends, Catalog.TOPICS));
      own.remove("kafka");
      own.forEach((stage, position) -> shared.merge(stage, position, Double::sum));
    }
    assertThat(shared).containsKeys("normalize", "aggregate", "judge");
    shared.forEach(
        (stage, position) -> assertThat(position).as(stage).isEqualTo(sum(ends, inputOf(stage))));
    assertThat(
            Arrays.stream(servers)
                .mapToDouble(server -> metric(server, "benchstream_judge_in_charge"))
                .sum())
        .isEqualTo(1);
  }

  private static List<Topic> inputOf(String stage) {
    return switch (stage) {
      case "normalize" -> List.of(Topic.RAW);
      case "aggregate" -> List.of(Topic.REQUESTS);
      case "judge" -> HISTORY;
      default -> Delivered.TOPICS;
    };
  }

  private static double sum(Map<Topic, Long> ends, List<Topic> topics) {
    return topics.stream().mapToDouble(ends::get).sum();
  }

  /** The sum of the samples of the metrics that the pattern names; NaN while one is unknown. */
  public static double metric(ApiClient server, String names) {
    return page(server).stream()
        .filter(line -> line.matches("(" + names + ")[ {].*"))
        .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1)))
        .reduce(Double::sum)
        .orElse(Double.NaN);
  }

  private static List<String> page(ApiClient server) {
    try (InputStream page = server.stream("/metrics", Map.of())) {
      return new String(page.readAllBytes(), UTF_8).lines().toList();
    } catch (IOException e) {
      return List.of();
    }
  }
}
