package dev.benchstream.kafka;

import dev.benchstream.schemas.RawRecord;
import dev.benchstream.schemas.Topic;
import dev.benchstream.schemas.UserError;
import dev.benchstream.schemas.text.Faults;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;

/** Sends raw records for one publisher, and says whether all of them were acknowledged. */
public final class RawPublisher implements AutoCloseable {
  private final KafkaSettings settings;
  private final Sender sender;
  private final boolean ownsSender;
  private final Deque<CompletableFuture<Long>> pending = new ArrayDeque<>();

  /** Throws {@link UserError} within seconds if the broker or the topic is not there. */
  public static RawPublisher connect(KafkaSettings settings) {
    try (Cluster cluster = new Cluster(settings)) {
      cluster.require(Topic.RAW);
    }
    return new RawPublisher(settings, new Sender(settings), true);
  }

  /** One of several publishers that share a sender, which stays open. */
  public static RawPublisher sharing(KafkaSettings settings, Sender sender) {
    return new RawPublisher(settings, sender, false);
  }

  private RawPublisher(KafkaSettings settings, Sender sender, boolean ownsSender) {
    this.settings = settings;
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
    pending.add(sender.send(Topic.RAW, record.key(), record.value(), record.headers()));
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
          settings
              + " did not take a record ("
              + Faults.describe(e)
              + "). Publishing again is safe.",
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
