package dev.benchstream.api.event;

import dev.benchstream.schemas.avro.Topic;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An event's id: how far a subscriber has got in the topics that make events. It is made of Kafka
 * offsets, so it means the same to every server and after a restart.
 */
record EventId(String log, long runs, long verdicts, long incidents, long problems) {
  static final List<Topic> TOPICS =
      List.of(Topic.RUNS, Topic.VERDICTS, Topic.INCIDENTS, Topic.PROBLEMS);

  private static final Pattern FORM =
      Pattern.compile("(\\w+)-(\\d{1,18})-(\\d{1,18})-(\\d{1,18})-(\\d{1,18})");

  static EventId at(String log, Map<Topic, Long> next) {
    return new EventId(
        log,
        next.getOrDefault(Topic.RUNS, 0L),
        next.getOrDefault(Topic.VERDICTS, 0L),
        next.getOrDefault(Topic.INCIDENTS, 0L),
        next.getOrDefault(Topic.PROBLEMS, 0L));
  }

  static Optional<EventId> parse(String text) {
    Matcher match = FORM.matcher(text);
    return !match.matches()
        ? Optional.empty()
        : Optional.of(
            new EventId(
                match.group(1),
                Long.parseLong(match.group(2)),
                Long.parseLong(match.group(3)),
                Long.parseLong(match.group(4)),
                Long.parseLong(match.group(5))));
  }

  Map<Topic, Long> next() {
    return Map.of(
        Topic.RUNS,
        runs,
        Topic.VERDICTS,
        verdicts,
        Topic.INCIDENTS,
        incidents,
        Topic.PROBLEMS,
        problems);
  }

  /** Whether the other is ahead in every topic, and by no more than this many records in all. */
  boolean isWithin(long records, EventId later) {
    long[] gaps =
        TOPICS.stream()
            .mapToLong(
                topic -> later.next().getOrDefault(topic, 0L) - next().getOrDefault(topic, 0L))
            .toArray();
    return Arrays.stream(gaps).allMatch(gap -> gap >= 0) && Arrays.stream(gaps).sum() <= records;
  }

  boolean covers(Topic topic, long position) {
    return position < next().getOrDefault(topic, 0L);
  }

  EventId after(Topic topic, long position) {
    Map<Topic, Long> next = new HashMap<>(next());
    next.put(topic, position + 1);
    return at(log, next);
  }

  @Override
  public String toString() {
    return log + "-" + runs + "-" + verdicts + "-" + incidents + "-" + problems;
  }
}
