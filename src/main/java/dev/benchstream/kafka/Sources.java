package dev.benchstream.kafka;

import dev.benchstream.schemas.avro.Topic;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.FluxSink;

/**
 * The topics as streams. A subscription opens a consumer on a thread of its own, and cancelling it
 * sends the last commits and leaves the group.
 */
public final class Sources implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  private final KafkaSettings kafka;
  private final @Nullable String instance;
  private final long mostBytes;
  private final ExecutorService threads =
      Executors.newCachedThreadPool(
          task -> {
            Thread thread = new Thread(task);
            thread.setDaemon(true);
            return thread;
          });

  /**
   * Opens nothing yet.
   *
   * @param instance lets a restarted server take its place in a group back at once
   * @param mostBytes of each stream's records that are not committed, as unpacked
   */
  public Sources(KafkaSettings kafka, @Nullable String instance, long mostBytes) {
    this.mostBytes = mostBytes;
    this.kafka = kafka;
    this.instance = instance;
  }

  /**
   * This member's share of a topic. Nothing more is fetched while there is no demand, or while too
   * many bytes are uncommitted. A quiet topic gives an empty batch ten times a second.
   */
  public Flux<Batch> share(Topic topic, String group) {
    return ConsumerLoop.run(
        threads,
        group,
        () ->
            new GroupLoop(new GroupMember(kafka, List.of(topic), group, instance, true), mostBytes),
        FluxSink.OverflowStrategy.ERROR);
  }

  /** All of some one-partition topics from these offsets on, bounded as {@link #share} is. */
  public Flux<Batch> follow(Map<Topic, Long> from) {
    return ConsumerLoop.run(
        threads,
        "history",
        () -> new LogLoop(new LogReader(kafka).from(from), mostBytes),
        FluxSink.OverflowStrategy.ERROR);
  }

  /**
   * Runs a duty each time that this member comes to own the first of the one-partition topics, and
   * cancels it when that ends. One member of the group does so at a time.
   *
   * @param standingBy called after each poll that finds another member to be the owner
   */
  public <T> Flux<T> whileOwner(
      List<Topic> topics,
      String group,
      Runnable standingBy,
      Function<PartitionLease, Flux<T>> duty) {
    return ConsumerLoop.<Optional<PartitionLease>>run(
            threads,
            group,
            () ->
                new OwnerLoop(
                    new GroupMember(kafka, topics, group, instance, false), topics, standingBy),
            FluxSink.OverflowStrategy.LATEST)
        .switchMap(lease -> lease.map(duty).orElseGet(Flux::empty));
  }

  /**
   * Waits for the cancelled consumers, but not for an absent broker: nothing uncommitted is lost.
   */
  @Override
  public void close() {
    threads.shutdown();
    try {
      if (!threads.awaitTermination(PATIENCE.toMillis(), TimeUnit.MILLISECONDS)) {
        threads.shutdownNow();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
