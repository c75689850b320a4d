package dev.benchstream.kafka;

import dev.benchstream.schemas.avro.Topic;
import dev.benchstream.schemas.event.RawRecord;
import dev.benchstream.schemas.text.Faults;
import dev.benchstream.schemas.text.UserError;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Sends raw records for one publisher, and says whether all of them were acknowledged. */
public final class RawPublisher implements AutoCloseable {
  private static final Duration SHARED_PATIENCE = Duration.ofSeconds(30);

  private final String name;
  private final Sender sender;
  private final boolean ownsSender;
  private final @Nullable Duration patience;
  private final Deque<CompletableFuture<Long>> pending = new ArrayDeque<>();

  /** Throws {@link UserError} within seconds if the broker or the topic is not there. */
  public static RawPublisher connect(KafkaSettings settings) {
    try (Cluster cluster = new Cluster(settings)) {
      cluster.require(Topic.RAW);
    }
    return new RawPublisher(settings.toString(), new Sender(settings), true, null);
  }

  /**
   * One of several publishers that share a sender, which stays open. It gives up sooner: a caller
   * waits.
   */
  public static RawPublisher sharing(Sender sender) {
    return new RawPublisher("Kafka", sender, false, SHARED_PATIENCE);
  }

  private RawPublisher(
      String name, Sender sender, boolean ownsSender, @Nullable Duration patience) {
    this.name = name;
    this.patience = patience;
    this.sender = sender;
    this.ownsSender = ownsSender;
  }

  /**
   * Blocks while the buffer is full. Throws {@link UserError} once an earlier record has failed.
   */
  public void send(RawRecord record) {
    while (!pending.isEmpty() && pending.peek().isDone()) {
      settle(pending.remove());
    }
    CompletableFuture<Long> sent =
        sender.send(Topic.RAW, record.key(), record.value(), record.headers());
    pending.add(
        patience == null ? sent : sent.orTimeout(patience.toMillis(), TimeUnit.MILLISECONDS));
  }

  /** Returns once Kafka has everything sent so far; else throws {@link UserError}. */
  public void flush() {
    while (!pending.isEmpty()) {
      settle(pending.remove());
    }
  }

  private void settle(CompletableFuture<Long> acknowledgement) {
    try {
      acknowledgement.join();
    } catch (java.util.concurrent.CompletionException e) {
      throw new UserError(
          name + " did not take a record (" + Faults.describe(e) + "). Publishing again is safe.",
          e);
    }
  }

  @Override
  public void close() {
    if (ownsSender) {
      sender.close();
    }
  }
}
