package dev.benchstream.kafka;

import dev.benchstream.schemas.text.Faults;
import dev.benchstream.schemas.text.UserError;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Makes Kafka's clients. The user's settings override tuning, but not what exactness rests on. */
final class Clients {
  private static final int FETCH_BYTES = 8 << 20;

  private Clients() {}

  static Admin admin(KafkaSettings settings) {
    return make(
        settings,
        Map.of("default.api.timeout.ms", 20_000, "request.timeout.ms", 10_000),
        Map.of(),
        Admin::create);
  }

  static KafkaProducer<byte[], byte[]> producer(KafkaSettings settings) {
    // Compression pays on a network; on loopback it only costs processor time.
    boolean local = settings.bootstrap().matches("(127\\.0\\.0\\.1|localhost):\\d+");
    return make(
        settings,
        Map.of(
            "linger.ms",
            5,
            // Large batches, since the embedded broker syncs its disk for each.
            "batch.size",
            1_000_000,
            "compression.type",
            local ? "none" : "lz4",
            "send.buffer.bytes",
            -1),
        Map.of(
            "acks",
            "all",
            "enable.idempotence",
            true,
            "max.request.size",
            Sender.MAX_VALUE_BYTES + (64 << 10)),
        config ->
            new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer()));
  }

  static KafkaConsumer<byte[], byte[]> consumer(
      KafkaSettings settings, Map<String, Object> required) {
    Map<String, Object> fixed = new HashMap<>(required);
    fixed.putAll(
        Map.of(
            "enable.auto.commit",
            false,
            "auto.offset.reset",
            "earliest",
            "allow.auto.create.topics",
            false,
            "isolation.level",
            "read_committed",
            "group.protocol",
            "classic",
            // Fetch limits count compressed bytes, so the readers count what they unpack, one by
            // one.
            "max.poll.records",
            1));
    return make(
        settings,
        Map.of(
            "fetch.max.bytes",
            FETCH_BYTES,
            "max.partition.fetch.bytes",
            FETCH_BYTES / 2,
            "fetch.max.wait.ms",
            200,
            "receive.buffer.bytes",
            -1,
            "session.timeout.ms",
            10_000,
            // Heartbeats find a dead server. A batch that reads runs back may rightly take long.
            "max.poll.interval.ms",
            3_600_000,
            "heartbeat.interval.ms",
            1_000,
            "default.api.timeout.ms",
            20_000),
        fixed,
        config ->
            FetchGuard.guarded(
                new KafkaConsumer<>(
                    config, new ByteArrayDeserializer(), new ByteArrayDeserializer())));
  }

  private static <C> C make(
      KafkaSettings settings,
      Map<String, Object> tuning,
      Map<String, Object> required,
      Function<Map<String, Object>, C> create) {
    Map<String, Object> config = new HashMap<>(tuning);
    config.put("enable.metrics.push", false);
    config.put("metric.reporters", "");
    config.putAll(settings.client());
    config.putAll(required);
    config.put("bootstrap.servers", settings.bootstrap());
    try {
      return create.apply(config);
    } catch (KafkaException e) {
      throw new UserError("cannot use " + settings + ": " + withoutSecrets(e, settings), e);
    }
  }

  // Kafka quotes the part of a JAAS line that it could not parse, which may be the password.
  private static String withoutSecrets(KafkaException fault, KafkaSettings settings) {
    for (Throwable cause = fault; cause != null; cause = cause.getCause()) {
      boolean jaas =
          Arrays.stream(cause.getStackTrace())
              .anyMatch(frame -> frame.getClassName().endsWith(".JaasConfig"));
      if (jaas
          && !(cause instanceof ConfigException)
          && settings.client().containsKey("sasl.jaas.config")) {
        return "sasl.jaas.config is malformed";
      }
    }
    return Faults.describe(fault);
  }
}
