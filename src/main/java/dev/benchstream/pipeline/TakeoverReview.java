package dev.benchstream.pipeline;

import static java.util.Objects.requireNonNull;

import dev.benchstream.kafka.PartitionLease;
import dev.benchstream.schemas.avro.Topic;
import dev.benchstream.schemas.run.Ids;
import java.time.Instant;
import java.util.Comparator;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * When a new judge must look over every sweep and problem. A judge with nothing left to do notes
 * that beside its group's offset. If the next one, on whichever server, has the same stamp and
 * finds the same history, a review could find nothing until a waiver or a message falls due.
 */
final class TakeoverReview {
  private static final Pattern NOTE = Pattern.compile("(\\w+) (\\d{1,18})?");

  private final PartitionLease lease;
  private final String stamp;

  /** Null until the judge has first looked. */
  private @Nullable Instant dueAt;

  TakeoverReview(PartitionLease lease, String stamp) {
    this.lease = lease;
    this.stamp = stamp;
  }

  /** True once at most. The judge is told of whatever follows the positions of the first call. */
  boolean takeIfDue(Map<Topic, Long> positions, Instant now) {
    if (dueAt == null) {
      Matcher note = NOTE.matcher(lease.note());
      dueAt =
          !note.matches() || !note.group(1).equals(digest(positions))
              ? Instant.MIN
              : note.group(2) == null
                  ? Instant.MAX
                  : Instant.ofEpochMilli(Long.parseLong(note.group(2)));
    }
    boolean due = !dueAt.isAfter(now);
    dueAt = due ? Instant.MAX : dueAt;
    return due;
  }

  /** All before these positions is dealt with, and stays so until the earliest of these times. */
  void settled(Map<Topic, Long> positions, Stream<Instant> appointments) {
    Instant until =
        appointments.reduce(requireNonNull(dueAt), BinaryOperator.minBy(Comparator.naturalOrder()));
    lease.commit(
        Map.of(Topic.RUNS, positions.getOrDefault(Topic.RUNS, 0L)),
        digest(positions) + " " + (until.equals(Instant.MAX) ? "" : until.toEpochMilli()));
  }

  private String digest(Map<Topic, Long> positions) {
    return Ids.of(
        stamp,
        Wiring.HISTORY.stream()
            .filter(topic -> topic != Topic.DELIVERIES)
            .map(positions::get)
            .toList()
            .toString());
  }
}
