package dev.benchstream.backup;

import dev.benchstream.kafka.Cluster;
import dev.benchstream.kafka.KafkaSettings;
import dev.benchstream.kafka.LogReader;
import dev.benchstream.kafka.Message;
import dev.benchstream.kafka.Sender;
import dev.benchstream.schemas.avro.Codec;
import dev.benchstream.schemas.avro.Topic;
import dev.benchstream.schemas.problem.Delivery;
import dev.benchstream.schemas.run.Ids;
import dev.benchstream.schemas.text.Faults;
import dev.benchstream.schemas.text.Json;
import dev.benchstream.schemas.text.UserError;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;

/**
 * Puts a backup into empty topics. Each record gets the offset, the time and the headers that it
 * had, since other records and the catalog go by those. So a restore that was interrupted can go on
 * from where each topic ends.
 */
public final class Restore {
  private static final int MOST_UNCONFIRMED = 10_000;

  private static final int LARGE_BYTES = 900_000;

  private final Path file;
  private final Manifest manifest;

  /** Throws {@link UserError} unless the file is whole. */
  public Restore(Path file) {
    this.file = file;
    manifest = BackupFile.check(file);
  }

  public Manifest manifest() {
    return manifest;
  }

  /**
   * {@code place} names it in messages.
   *
   * @param shared servers may be running on it, which a locked data folder rules out
   */
  public void into(KafkaSettings kafka, String place, boolean shared) {
    String id = Ids.of(Json.write(manifest));
    try (Cluster cluster = new Cluster(kafka);
        Sender sender = new Sender(kafka)) {
      String unfinished = RestoreLog.read(kafka, cluster).unfinished();
      if (!id.equals(unfinished)) {
        requireEmpty(cluster, place, unfinished != null);
      }
      if (shared && cluster.isServed()) {
        throw new UserError("a server is running on " + place + "; stop it first");
      }
      cluster.prepareTopics(
          Stream.concat(Topic.inUse().stream(), Stream.of(Topic.RESTORES)).toList());
      RestoreLog.mark(sender, id, false);
      copy(kafka, sender, cluster.ends(Manifest.history()));
      Delivery past =
          new Delivery(
              Delivery.RESTORED,
              new Delivery.Place(manifest.endOf(Topic.INCIDENTS), manifest.endOf(Topic.PROBLEMS)),
              null,
              List.of());
      sender.send(Codec.DELIVERIES, past.channel(), past, Map.of()).join();
      RestoreLog.mark(sender, id, true);
    } catch (CompletionException e) {
      throw new UserError(
          "the restore stopped: "
              + Faults.describe(e)
              + ". No server starts on "
              + place
              + " until it is run again and ends",
          e);
    }
  }

  private static void requireEmpty(Cluster cluster, String place, boolean halfRestored) {
    List<Topic> present =
        cluster.existing(Arrays.stream(Topic.values()).filter(Topic::isHistory).toList());
    if (!present.isEmpty() && cluster.ends(present).values().stream().anyMatch(end -> end > 0)) {
      throw new UserError(
          place
              + (halfRestored ? " holds part of another backup" : " holds history already")
              + "; restore into a new --data folder, or under a new --topic-prefix");
    }
  }

  private void copy(KafkaSettings kafka, Sender sender, Map<Topic, Long> ends) {
    Map<Topic, Long> next = new EnumMap<>(ends);
    Deque<CompletableFuture<Void>> unconfirmed = new ArrayDeque<>();
    Manifest again =
        BackupFile.read(
            file,
            record -> {
              if (record.offset() == ends.getOrDefault(record.topic(), 0L) - 1) {
                requireSame(record, kafka);
              }
              for (long offset = next.getOrDefault(record.topic(), 0L);
                  offset <= record.offset();
                  offset++) {
                CompletableFuture<Void> sent =
                    sender.copy(
                        offset == record.offset()
                            ? record
                            : filler(record.topic(), offset, record.time()));
                unconfirmed.add(sent);
                next.put(record.topic(), offset + 1);
                // After a record that Kafka refused, later ones would take its offset. A large one
                // may be.
                boolean alone = offset == 0 || record.bytes() > LARGE_BYTES;
                while (!unconfirmed.isEmpty()
                    && (alone
                        || unconfirmed.size() > MOST_UNCONFIRMED
                        || unconfirmed.getFirst().isDone())) {
                  unconfirmed.removeFirst().join();
                }
              }
            });
    unconfirmed.forEach(CompletableFuture::join);
    if (!again.equals(manifest)) {
      throw new UserError(file + " changed while it was being restored");
    }
  }

  /** The last record that an interrupted restore wrote shows whether all before it are in place. */
  private static void requireSame(Message expected, KafkaSettings kafka) {
    try (LogReader reader = new LogReader(kafka)) {
      reader.read(
          expected.topic(),
          0,
          expected.offset(),
          expected.offset(),
          found -> {
            if (!Arrays.equals(found.value(), expected.value())
                || !found.time().equals(expected.time())) {
              throw new UserError(
                  kafka.topics().name(expected.topic())
                      + " does not hold what the backup has; restore into a new --data folder, or under a new --topic-prefix");
            }
          });
    }
  }

  static Message filler(Topic topic, long offset, Instant time) {
    return new Message(topic, 0, offset, null, null, Map.of(Message.FILLER, ""), time);
  }
}
