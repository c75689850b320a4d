package dev.benchstream.kafka;

import dev.benchstream.schemas.avro.Topic;
import dev.benchstream.schemas.text.UserError;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Creates the topics that are missing, and checks those that are there. */
final class TopicSetup {
  private static final Logger LOG = LoggerFactory.getLogger(TopicSetup.class);
  private static final int USUAL_REPLICATION = 3;
  private static final int MAX_RAW_BYTES = Sender.MAX_VALUE_BYTES / 4;
  private static final Duration LONGEST_SEGMENT = Duration.ofDays(1);
  private static final Map<String, String> FOR_EVER =
      Map.of("cleanup.policy", "delete", "retention.ms", "-1", "retention.bytes", "-1");

  // By the publisher's clock, a record from a runner that is an hour ahead would be refused, and
  // one from a runner that is a week behind would expire at once.
  private static final ConfigEntry BROKERS_CLOCK =
      new ConfigEntry("message.timestamp.type", "LogAppendTime");

  private final Cluster cluster;
  private final Admin admin;
  private final TopicSettings topics;

  TopicSetup(Cluster cluster, Admin admin, TopicSettings topics) {
    this.cluster = cluster;
    this.admin = admin;
    this.topics = topics;
  }

  Map<Topic, String> prepare(List<Topic> wanted) {
    List<Topic> existing = cluster.existing(wanted);
    create(wanted.stream().filter(topic -> !existing.contains(topic)).toList());
    Map<Topic, String> ids = new EnumMap<>(Topic.class);
    for (Topic topic : wanted) {
      ids.put(topic, idOf(topic));
    }
    check(existing);
    return ids;
  }

  private void create(List<Topic> missing) {
    if (missing.isEmpty()) {
      return;
    }
    Integer asked = topics.replication();
    int replication =
        asked != null
            ? asked
            : Math.min(USUAL_REPLICATION, cluster.answer(admin.describeCluster().nodes()).size());
    try {
      create(missing, replication, true);
    } catch (UserError e) {
      if (!(e.getCause() instanceof PolicyViolationException
          || e.getCause() instanceof InvalidConfigurationException)) {
        throw e;
      }
      // A managed cluster may keep these to itself.
      LOG.warn("creating topics without min.insync.replicas and segment.ms: {}", e.getMessage());
      try {
        create(missing, replication, false);
      } catch (UserError again) {
        throw new UserError(
            again.getMessage() + ". If it caps the size of messages, set topics.max_message_bytes",
            again);
      }
    }
  }

  private void create(List<Topic> missing, int replication, boolean tuned) {
    admin
        .createTopics(missing.stream().map(topic -> newTopic(topic, replication, tuned)).toList())
        .values()
        .values()
        .forEach(created -> cluster.answerUnless(TopicExistsException.class, created));
  }

  private NewTopic newTopic(Topic topic, int replication, boolean tuned) {
    Duration retention = topics.retention(topic);
    Map<String, String> config =
        new HashMap<>(
            retention == null
                ? FOR_EVER
                : Map.of(
                    "cleanup.policy",
                    "delete",
                    "retention.ms",
                    Long.toString(retention.toMillis())));
    int largest = topics.maxMessageBytes();
    config.put(
        "max.message.bytes",
        Integer.toString(topic == Topic.RAW ? Math.min(MAX_RAW_BYTES, largest) : largest));
    if (topic == Topic.RAW) {
      config.put(BROKERS_CLOCK.name(), BROKERS_CLOCK.value());
    }
    if (tuned) {
      config.put("min.insync.replicas", replication >= USUAL_REPLICATION ? "2" : "1");
    }
    if (tuned && retention != null) {
      // Retention deletes whole segments, so one that fills slowly must be closed by its age.
      config.put(
          "segment.ms", Long.toString(Math.min(retention.toMillis(), LONGEST_SEGMENT.toMillis())));
    }
    boolean perRequest = topic == Topic.RAW || topic == Topic.REQUESTS;
    return new NewTopic(
            topics.name(topic), perRequest ? topics.partitions() : 1, (short) replication)
        .configs(config);
  }

  private String idOf(Topic topic) {
    // A broker hears of a new topic a moment after the controller has made it.
    TopicDescription description =
        Mono.defer(() -> Mono.justOrEmpty(cluster.describe(topic)))
            .repeatWhenEmpty(
                100,
                tries -> tries.delayElements(Duration.ofMillis(100), Schedulers.boundedElastic()))
            .blockOptional()
            .orElseThrow();
    if (topic.isHistory() && description.partitions().size() != 1) {
      throw new UserError(
          "topic "
              + topics.name(topic)
              + " must have one partition, not "
              + description.partitions().size());
    }
    return description.topicId().toString();
  }

  private void check(List<Topic> existing) {
    List<String> unseen = new ArrayList<>();
    for (Topic topic : existing) {
      if (topic.isHistory() || topic == Topic.RAW) {
        cluster
            .answerUnless(
                AuthorizationException.class, admin.describeConfigs(List.of(resource(topic))).all())
            .map(all -> all.get(resource(topic)))
            .ifPresentOrElse(config -> check(topic, config), () -> unseen.add(topics.name(topic)));
      }
    }
    if (!unseen.isEmpty()) {
      LOG.warn(
          "cannot check the retention and timestamps of {}: the DescribeConfigs ACL is missing. History is lost unless its topics have"
              + " retention.ms=-1, retention.bytes=-1 and cleanup.policy=delete",
          String.join(", ", unseen));
    }
  }

  private void check(Topic topic, org.apache.kafka.clients.admin.Config config) {
    if (topic == Topic.RAW) {
      useBrokersClock(config.get(BROKERS_CLOCK.name()));
      return;
    }
    // The catalog would hide the loss until the day that it was rebuilt.
    FOR_EVER.forEach(
        (setting, value) -> {
          ConfigEntry present = config.get(setting);
          if (present != null && !value.equals(present.value())) {
            throw new UserError(
                "topic "
                    + topics.name(topic)
                    + " holds history, so it needs "
                    + setting
                    + "="
                    + value
                    + ", not "
                    + present.value());
          }
        });
  }

  /** For a topic that an earlier release made. What someone has set on the topic itself stays. */
  private void useBrokersClock(@Nullable ConfigEntry present) {
    if (present == null
        || BROKERS_CLOCK.value().equals(present.value())
        || present.source() == ConfigEntry.ConfigSource.DYNAMIC_TOPIC_CONFIG) {
      return;
    }
    try {
      cluster.answer(
          admin
              .incrementalAlterConfigs(
                  Map.of(
                      resource(Topic.RAW),
                      List.of(new AlterConfigOp(BROKERS_CLOCK, AlterConfigOp.OpType.SET))))
              .all());
    } catch (UserError e) {
      LOG.warn(
          "set {}={} on {}, or a runner whose clock is ahead cannot publish: {}",
          BROKERS_CLOCK.name(),
          BROKERS_CLOCK.value(),
          topics.name(Topic.RAW),
          e.getMessage());
    }
  }

  private ConfigResource resource(Topic topic) {
    return new ConfigResource(ConfigResource.Type.TOPIC, topics.name(topic));
  }
}
