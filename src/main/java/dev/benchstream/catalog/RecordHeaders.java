package dev.benchstream.catalog;

import dev.benchstream.analyze.aggregate.OffsetRange;
import dev.benchstream.kafka.Message;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The headers that let every reader ignore what a stale or repeating writer sends. */
public final class RecordHeaders {
  private static final String BASIS = "benchstream.basis";
  private static final String RUNS_READ = "benchstream.runs";
  private static final String SPAN = "benchstream.span";

  private static final Pattern SPAN_FORM =
      Pattern.compile("([^:]+):(\\d{1,9}):(\\d{1,18}):(\\d{1,18})");

  private RecordHeaders() {}

  /**
   * For a judgement: how many runs and decisions its judge had read. A judge that froze and came
   * back has read fewer than its successor, so its late records lose.
   */
  public static Map<String, String> judgement(long runsRead, long decisionsRead) {
    return Map.of(
        BASIS, Long.toString(runsRead + decisionsRead), RUNS_READ, Long.toString(runsRead));
  }

  static long basisOf(Message message) {
    return number(message, BASIS);
  }

  static long runsReadOf(Message message) {
    return number(message, RUNS_READ);
  }

  private static long number(Message message, String header) {
    String text = message.headers().getOrDefault(header, "");
    return text.matches("\\d{1,18}") ? Long.parseLong(text) : 0;
  }

  /** For a run: the events of the requests topic that it was made from. */
  public static Map<String, String> span(String topicId, OffsetRange span) {
    return Map.of(SPAN, topicId + ":" + span.partition() + ":" + span.first() + ":" + span.last());
  }

  static Optional<String> spanOf(Message message) {
    return Optional.ofNullable(message.headers().get(SPAN)).filter(SPAN_FORM.asMatchPredicate());
  }

  /** Empty for a span of another topic, such as one that has been deleted and made again. */
  static Optional<OffsetRange> parseSpan(String text, String topicId) {
    Matcher match = SPAN_FORM.matcher(text);
    return match.matches() && match.group(1).equals(topicId)
        ? Optional.of(
            new OffsetRange(
                Integer.parseInt(match.group(2)),
                Long.parseLong(match.group(3)),
                Long.parseLong(match.group(4))))
        : Optional.empty();
  }

  /** Whether a result was made from fewer events of the same partition than one before it. */
  static boolean precedes(String span, String other) {
    String topicId = other.substring(0, other.indexOf(':'));
    OffsetRange known = parseSpan(other, topicId).orElseThrow();
    return parseSpan(span, topicId)
        .filter(s -> s.partition() == known.partition() && s.last() <= known.last())
        .isPresent();
  }
}
