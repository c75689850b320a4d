package dev.benchstream.kafka;

import dev.benchstream.schemas.avro.Topic;
import dev.benchstream.schemas.text.UserError;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How topics are named and made. All but the prefix apply when a topic is created.
 *
 * @param partitions of the per-request topics, which bounds how many servers can share the work
 * @param replication null for 3, or as many brokers as there are if fewer
 * @param maxMessageBytes the topics' {@code max.message.bytes}, for a cluster that caps it
 */
public record TopicSettings(
    String prefix,
    Integer partitions,
    @Nullable Integer replication,
    Duration requestsRetention,
    Duration windowsRetention,
    Duration rejectedRetention,
    Integer maxMessageBytes) {
  /** Publishers send batches of up to a million bytes. */
  private static final int LEAST_MESSAGE_BYTES = 1 << 20;

  private static final int USUAL_MESSAGE_BYTES = (16 << 20) + (128 << 10);

  public static final TopicSettings DEFAULTS =
      new TopicSettings(null, null, null, null, null, null, null);

  public TopicSettings(
      @Nullable String prefix,
      @Nullable Integer partitions,
      @Nullable Integer replication,
      @Nullable Duration requestsRetention,
      @Nullable Duration windowsRetention,
      @Nullable Duration rejectedRetention,
      @Nullable Integer maxMessageBytes) {
    this.maxMessageBytes = Objects.requireNonNullElse(maxMessageBytes, USUAL_MESSAGE_BYTES);
    if (this.maxMessageBytes < LEAST_MESSAGE_BYTES || this.maxMessageBytes > USUAL_MESSAGE_BYTES) {
      throw new UserError(
          "max_message_bytes must be from " + LEAST_MESSAGE_BYTES + " to " + USUAL_MESSAGE_BYTES);
    }
    this.prefix = Objects.requireNonNullElse(prefix, Topic.DEFAULT_PREFIX);
    this.partitions = Objects.requireNonNullElse(partitions, 6);
    this.replication = replication;
    this.requestsRetention = Objects.requireNonNullElse(requestsRetention, Duration.ofDays(7));
    this.windowsRetention = Objects.requireNonNullElse(windowsRetention, Duration.ofDays(1));
    this.rejectedRetention = Objects.requireNonNullElse(rejectedRetention, Duration.ofDays(30));
    if (!this.prefix.matches("[A-Za-z0-9._-]{0,200}")) {
      throw new UserError("a topic prefix may hold only letters, digits, '.', '_' and '-'");
    }
    if (this.partitions < 1
        || (replication != null && (replication < 1 || replication > Short.MAX_VALUE))) {
      throw new UserError("partitions and replication must be at least 1");
    }
  }

  public TopicSettings withPrefix(String replacement) {
    return new TopicSettings(
        replacement,
        partitions,
        replication,
        requestsRetention,
        windowsRetention,
        rejectedRetention,
        maxMessageBytes);
  }

  public String name(Topic topic) {
    return prefix + topic.word();
  }

  /** Null for history, which is kept for ever. */
  public @Nullable Duration retention(Topic topic) {
    return switch (topic) {
      case RAW, REQUESTS -> requestsRetention;
      case WINDOWS -> windowsRetention;
      case WORKERS -> Duration.ofDays(1);
      case REJECTED -> rejectedRetention;
      default -> null;
    };
  }
}
