package dev.benchstream.schemas.problem;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.benchstream.schemas.text.Word;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A record of the bisections topic: how a search for a problem's culprit ended.
 *
 * @param good with {@code bad}, what is left of the range; for no loss, the range that was searched
 * @param subject the first line of the culprit's message; null without a culprit
 */
public record BisectResult(
    String id,
    String author,
    Instant time,
    String problem,
    Outcome outcome,
    String good,
    String bad,
    @Nullable String subject,
    int runs,
    String reason) {

  /** The ends of a search that say something of the problem. */
  public enum Outcome implements Word {
    CULPRIT,
    RANGE,
    NO_LOSS
  }

  @JsonProperty(access = JsonProperty.Access.READ_ONLY)
  public @Nullable String culprit() {
    return outcome == Outcome.CULPRIT ? bad : null;
  }

  /** Such as "the culprit is 81d04ce (Lower the graph size)". */
  public String finding() {
    return switch (outcome) {
      case CULPRIT -> "the culprit is " + bad + (subject == null ? "" : " (" + subject + ")");
      case RANGE -> "the culprit is in " + good + ".." + bad;
      case NO_LOSS -> "no loss shows in " + good + ".." + bad;
    };
  }
}
