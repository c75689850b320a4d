package dev.benchstream.schemas.problem;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.benchstream.schemas.run.Ids;
import dev.benchstream.schemas.text.Word;
import dev.benchstream.schemas.verdict.Comparison;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A record of the bisections topic: how a search for a problem's culprit ended.
 *
 * @param good with {@code bad}, what is left of the range; for no loss, the range that was searched
 * @param subject the first line of the culprit's message; null without a culprit
 * @param commitAuthor the name of the culprit's author
 * @param loss the commits from the culprit on, against those before it
 * @param news people are to be told; they were not of the answers of format 2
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
    @Nullable String commitAuthor,
    @Nullable Comparison loss,
    int runs,
    String reason,
    boolean news) {

  /** The ends of a search that say something of the problem. */
  public enum Outcome implements Word {
    CULPRIT,
    RANGE,
    NO_LOSS
  }

  /** The same answer has the same id, so that telling it again adds nothing. */
  public static String idOf(String problem, Outcome outcome, String good, String bad) {
    return Ids.of(problem, outcome.word(), good, bad);
  }

  @JsonProperty(access = JsonProperty.Access.READ_ONLY)
  public @Nullable String culprit() {
    return outcome == Outcome.CULPRIT ? bad : null;
  }

  /** Such as "the culprit is 81d04ce (Lower the graph size)". */
  public String finding() {
    return switch (outcome) {
      case CULPRIT ->
          "the culprit is "
              + bad
              + (subject == null ? "" : " (" + subject + ")")
              + (commitAuthor == null ? "" : ", by " + commitAuthor);
      case RANGE -> "the culprit is in " + good + ".." + bad;
      case NO_LOSS -> "no loss shows in " + good + ".." + bad;
    };
  }
}
