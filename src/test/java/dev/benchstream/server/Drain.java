package dev.benchstream.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.benchstream.catalog.Catalog;
import dev.benchstream.client.ApiClient;
import dev.benchstream.kafka.Cluster;
import dev.benchstream.kafka.KafkaSettings;
import dev.benchstream.schemas.Topic;
import dev.benchstream.schemas.UserError;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;

/**
 * Tells when servers have nothing left to do, so that a test can say that something did not happen.
 */
public final class Drain {
  /**
   * Longer than the pipeline's pauses between one stage's output and the next one's noticing it.
   */
  private static final Duration STILL = Duration.ofMillis(800);

  private Drain() {}

  public static void await(KafkaSettings kafka, ApiClient... servers) {
    try (Cluster cluster = new Cluster(kafka)) {
      AtomicReference<Map<Topic, Long>> ends = new AtomicReference<>();
      org.awaitility.Awaitility.await("the pipeline is idle")
          .atMost(Duration.ofMinutes(4))
          .during(STILL)
          .ignoreExceptionsInstanceOf(UserError.class)
          .until(
              () -> {
                Map<Topic, Long> now = cluster.ends(Catalog.TOPICS);
                return now.equals(ends.getAndSet(now))
                    && Arrays.stream(servers).allMatch(Drain::isIdle)
                    && Arrays.stream(servers)
                            .mapToDouble(server -> metric(server, "benchstream_judge_in_charge"))
                            .sum()
                        == 1;
              });
    }
  }

  private static boolean isIdle(ApiClient server) {
    server.get("/readyz");
    return metric(server, "benchstream_lag_records|benchstream_judge_backlog_series") == 0;
  }

  public static double metric(ApiClient server, String names) {
    try (InputStream page = server.stream("/metrics", Map.of())) {
      return new String(page.readAllBytes(), UTF_8)
          .lines()
          .filter(line -> line.matches("(" + names + ")[ {].*"))
          .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1)))
          .reduce(Double::sum)
          .orElse(Double.NaN);
    } catch (IOException e) {
      return Double.NaN;
    }
  }
}
