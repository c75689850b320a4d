package dev.benchstream.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.benchstream.kafka.Cluster;
import dev.benchstream.kafka.KafkaSettings;
import dev.benchstream.kafka.LogReader;
import dev.benchstream.kafka.Message;
import dev.benchstream.kafka.Sender;
import dev.benchstream.schemas.avro.Topic;
import dev.benchstream.schemas.text.UserError;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the topic {@code restores} says. It is in Kafka, so that every server sees it.
 *
 * @param unfinished the id of a backup whose restore has begun and not ended
 */
public record RestoreLog(@Nullable String unfinished) {
  private static final String BEGUN = "begun";
  private static final String ENDED = "ended";

  public static RestoreLog read(KafkaSettings kafka, Cluster cluster) {
    List<Message> marks = new ArrayList<>();
    if (!cluster.existing(List.of(Topic.RESTORES)).isEmpty()) {
      try (LogReader reader = new LogReader(kafka)) {
        reader.readAll(Topic.RESTORES, marks::add);
      }
    }
    Message last = marks.isEmpty() ? null : marks.get(marks.size() - 1);
    return new RestoreLog(
        last != null && Arrays.equals(last.value(), BEGUN.getBytes(UTF_8)) ? last.key() : null);
  }

  /** Half a history would be judged, and told of, as if it were whole. */
  public void requireWhole() {
    if (unfinished != null) {
      throw new UserError(
          "a restore into this place is under way or was interrupted; run `benchstream restore` with the same backup again");
    }
  }

  static void mark(Sender sender, String backup, boolean ended) {
    sender.send(Topic.RESTORES, backup, (ended ? ENDED : BEGUN).getBytes(UTF_8), Map.of()).join();
  }
}
