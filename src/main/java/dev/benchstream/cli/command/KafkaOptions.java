package dev.benchstream.cli.command;

import dev.benchstream.kafka.KafkaSettings;
import dev.benchstream.kafka.TopicSettings;
import dev.benchstream.schemas.avro.Topic;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say how to reach Kafka. */
public final class KafkaOptions {
  private static final String EMBEDDED_DEFAULT = "127.0.0.1:9092";

  @Option(
      names = "--kafka",
      paramLabel = "HOSTS",
      description =
          "Kafka's bootstrap servers. Default: the embedded broker, " + EMBEDDED_DEFAULT + ".")
  private @Nullable String hosts;

  @Option(
      names = "--kafka-config",
      paramLabel = "FILE",
      description = "Java properties for every Kafka client, such as SASL and TLS settings.")
  private @Nullable Path clientFile;

  @Option(
      names = "--topic-prefix",
      paramLabel = "TEXT",
      description = "Default: " + Topic.DEFAULT_PREFIX)
  private @Nullable String prefix;

  /** Whether {@code --kafka} was given. */
  public boolean isGiven() {
    return hosts != null;
  }

  public KafkaSettings settings() {
    return settings(TopicSettings.DEFAULTS);
  }

  public KafkaSettings settings(TopicSettings topics) {
    return new KafkaSettings(
        Objects.requireNonNullElse(hosts, EMBEDDED_DEFAULT),
        KafkaSettings.clientSettings(clientFile),
        prefix == null ? topics : topics.withPrefix(prefix));
  }
}
