package dev.benchstream.kafka;

import static java.util.Objects.requireNonNull;

import dev.benchstream.schemas.avro.Topic;
import dev.benchstream.schemas.text.Faults;
import dev.benchstream.schemas.text.UserError;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Questions and arrangements about the cluster as a whole. Faults are {@link UserError}s. */
public final class Cluster implements AutoCloseable {
  private final KafkaSettings settings;
  private final Admin admin;

  public Cluster(KafkaSettings settings) {
    this.settings = settings;
    admin = Clients.admin(settings);
  }

  /**
   * Creates the topics that are missing, and returns an id for each that no other topic ever has.
   */
  public Map<Topic, String> prepareTopics() {
    return prepareTopics(Topic.inUse());
  }

  public Map<Topic, String> prepareTopics(List<Topic> topics) {
    return new TopicSetup(this, admin, settings.topics()).prepare(topics);
  }

  /** Whether a server is running on these topics. */
  public boolean isServed() {
    String group = settings.topics().prefix() + "judge";
    return answerUnless(
            GroupIdNotFoundException.class, admin.describeConsumerGroups(List.of(group)).all())
        .map(groups -> groups.get(group))
        .filter(judges -> !judges.members().isEmpty())
        .isPresent();
  }

  public List<Topic> existing(List<Topic> topics) {
    Set<String> names = answer(admin.listTopics().names());
    return topics.stream().filter(topic -> names.contains(name(topic))).toList();
  }

  void require(Topic topic) {
    if (describe(topic).isEmpty()) {
      throw new UserError(
          settings
              + " has no topic "
              + name(topic)
              + "; start `benchstream serve` on it first, or check --topic-prefix");
    }
  }

  Optional<TopicDescription> describe(Topic topic) {
    return answerUnless(
            UnknownTopicOrPartitionException.class,
            admin.describeTopics(List.of(name(topic))).allTopicNames())
        .map(all -> all.get(name(topic)));
  }

  /** The offset that the next record of each one-partition topic will get. */
  public Map<Topic, Long> ends(Collection<Topic> topics) {
    return answer(endsOf(topics));
  }

  /** As {@link #ends}, without blocking. */
  public Mono<Map<Topic, Long>> whenEnds(Collection<Topic> topics) {
    return Mono.defer(
            () -> Mono.fromFuture(endsOf(topics).toCompletionStage().toCompletableFuture(), true))
        .onErrorMap(this::refusal)
        .publishOn(Schedulers.parallel());
  }

  private KafkaFuture<Map<Topic, Long>> endsOf(Collection<Topic> topics) {
    return admin
        .listOffsets(
            topics.stream()
                .collect(Collectors.toMap(this::onlyPartition, topic -> OffsetSpec.latest())))
        .all()
        .thenApply(
            ends ->
                topics.stream()
                    .collect(
                        Collectors.toMap(
                            topic -> topic,
                            topic -> requireNonNull(ends.get(onlyPartition(topic))).offset())));
  }

  private TopicPartition onlyPartition(Topic topic) {
    return new TopicPartition(name(topic), 0);
  }

  private String name(Topic topic) {
    return settings.topics().name(topic);
  }

  <T> T answer(KafkaFuture<T> future) {
    try {
      return future.get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new UserError("stopped while waiting for " + settings, e);
    } catch (ExecutionException e) {
      throw refusal(e.getCause() == null ? e : e.getCause());
    }
  }

  private UserError refusal(Throwable cause) {
    return new UserError(
        cause instanceof org.apache.kafka.common.errors.TimeoutException
            ? "cannot reach "
                + settings
                + ": no answer in time. Check that it is running, and any --kafka-config"
            : settings + " refused: " + Faults.describe(cause),
        cause);
  }

  <T> Optional<T> answerUnless(Class<? extends Exception> expected, KafkaFuture<T> future) {
    try {
      return Optional.ofNullable(answer(future));
    } catch (UserError e) {
      if (expected.isInstance(e.getCause())) {
        return Optional.empty();
      }
      throw e;
    }
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
  }
}
