package dev.benchstream.kafka;

import dev.benchstream.schemas.avro.Codec;
import dev.benchstream.schemas.avro.Topic;
import dev.benchstream.schemas.decision.Decision;
import dev.benchstream.schemas.upgrade.Correction;
import dev.benchstream.schemas.upgrade.Regrouping;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * Moves what format 2 kept on {@code corrections} and {@code regroupings} to {@code decisions}. It
 * goes on after a crash, and a decision that two servers move counts once, by its id.
 */
public final class RetiredTopics {
  /** Names the record that a decision was made from. */
  private static final String MOVED_FROM = "benchstream.moved_from";

  private RetiredTopics() {}

  public static void fold(KafkaSettings kafka, Cluster cluster, Sender sender) {
    List<Topic> present = cluster.existing(List.of(Topic.CORRECTIONS, Topic.REGROUPINGS));
    if (present.isEmpty()) {
      return;
    }
    try (LogReader reader = new LogReader(kafka)) {
      Set<String> moved = new HashSet<>();
      reader.readAll(
          Topic.DECISIONS, record -> moved.add(record.headers().getOrDefault(MOVED_FROM, "")));
      for (Topic topic : present) {
        reader.readAll(
            topic,
            old -> {
              if (!moved.contains(old.place())) {
                String key = Objects.requireNonNullElse(old.key(), old.place());
                sender
                    .send(Topic.DECISIONS, key, converted(old), Map.of(MOVED_FROM, old.place()))
                    .join();
              }
            });
      }
    }
  }

  // One that cannot be read moves too, and so stays among the rejections.
  private static byte[] converted(Message old) {
    Optional<Decision> decision =
        old.topic() == Topic.CORRECTIONS
            ? Codec.CORRECTIONS.decodeIfReadable(old.value()).map(Correction::toDecision)
            : Codec.REGROUPINGS.decodeIfReadable(old.value()).map(Regrouping::toDecision);
    return decision.map(Codec.DECISIONS::encode).orElse(new byte[0]);
  }
}
