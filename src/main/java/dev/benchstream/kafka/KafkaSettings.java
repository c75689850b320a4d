package dev.benchstream.kafka;

import dev.benchstream.schemas.text.Encodings;
import dev.benchstream.schemas.text.Faults;
import dev.benchstream.schemas.text.UserError;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * How to reach a Kafka cluster.
 *
 * @param client settings for every client, such as SASL and TLS; they may hold secrets
 */
public record KafkaSettings(String bootstrap, Map<String, String> client, TopicSettings topics) {
  public KafkaSettings(String bootstrap) {
    this(bootstrap, Map.of(), TopicSettings.DEFAULTS);
  }

  /** Reads a Java properties file of client settings. */
  public static Map<String, String> clientSettings(@Nullable Path file) {
    if (file == null) {
      return Map.of();
    }
    Properties properties = new Properties();
    try {
      properties.load(new StringReader(Encodings.decode(Files.readAllBytes(file))));
    } catch (IOException | IllegalArgumentException e) {
      throw new UserError(file + ": " + Faults.describe(e), e);
    }
    return properties.stringPropertyNames().stream()
        .collect(
            Collectors.toUnmodifiableMap(
                name -> name, name -> properties.getProperty(name).strip()));
  }

  @Override
  public String toString() {
    return "Kafka at " + bootstrap;
  }
}
