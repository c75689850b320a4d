package dev.benchstream.schemas.problem;

import dev.benchstream.schemas.text.StoredAs;
import dev.benchstream.schemas.text.Word;
import java.time.Instant;

/**
 * A record of the problems topic: news of a problem, of reruns that are wanted, or of a silence.
 *
 * @param id the same whenever this news is published or delivered again
 * @param quiet nobody is to be told
 * @param time when it was published
 */
@StoredAs("Bulletin")
public record ProblemEvent(String id, Type type, boolean quiet, Instant time, Subject subject) {
  /** What happened. */
  public enum Type implements Word {
    /** It began, or its waiver ended. */
    OPENED,
    UPDATED,
    ACKNOWLEDGED,
    WAIVED,
    /** No longer active: a problem's state says why. */
    RESOLVED,
    /** A search has said which commit brought it, or that none did. */
    BISECTED
  }

  /** What a problem event is about, as it stands afterwards. */
  public sealed interface Subject permits Problem, Reruns, Silence {
    String id();
  }
}
