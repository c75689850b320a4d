package dev.benchstream.config;

import dev.benchstream.schemas.Topic;
import dev.benchstream.schemas.UserError;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How topics are named and made. All but the prefix apply when a topic is created.
 *
 * @param partitions of the per-request topics, which bounds how many servers can share the work
 * @param replication null for 3, or as many brokers as there are if fewer
 */
public record TopicSettings(
    String prefix,
    Integer partitions,
    @Nullable Integer replication,
    Duration requestsRetention,
    Duration windowsRetention,
    Duration rejectedRetention) {

  public static final TopicSettings DEFAULTS =
      new TopicSettings(null, null, null, null, null, null);

  public TopicSettings(
      @Nullable String prefix,
      @Nullable Integer partitions,
      @Nullable Integer replication,
      @Nullable Duration requestsRetention,
      @Nullable Duration windowsRetention,
      @Nullable Duration rejectedRetention) {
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
        rejectedRetention);
  }

  public String name(Topic topic) {
    return prefix + topic.word();
  }

  /** Null for history, which is kept for ever. */
  public @Nullable Duration retention(Topic topic) {
    return switch (topic) {
      case RAW, REQUESTS -> requestsRetention;
      case WINDOWS -> windowsRetention;
      case REJECTED -> rejectedRetention;
      default -> null;
    };
  }
}
