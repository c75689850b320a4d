package dev.benchstream.server;

import dev.benchstream.analyze.aggregate.LogAggregator;
import dev.benchstream.api.publish.UploadSpool;
import dev.benchstream.config.Config;
import dev.benchstream.http.Listener;
import dev.benchstream.kafka.KafkaSettings;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Everything that a server is started with.
 *
 * @param embeddedPort the port for a broker in this process, 0 for any; null to use {@code kafka}'s
 *     servers
 * @param environment where alert channels find their secrets
 */
public record ServerSettings(
    Path data,
    Listener listener,
    KafkaSettings kafka,
    @Nullable Integer embeddedPort,
    Config config,
    LogAggregator.Limits limits,
    UploadSpool.Limits uploads,
    Map<String, String> environment,
    Clock clock) {

  public ServerSettings withConfig(Config replacement) {
    return new ServerSettings(
        data, listener, kafka, embeddedPort, replacement, limits, uploads, environment, clock);
  }
}
