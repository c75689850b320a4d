package dev.benchstream.schemas.internal;

import dev.benchstream.schemas.Word;
import java.time.Instant;

/**
 * A record of the problems topic: news of a problem, of reruns that are wanted, or of a silence.
 *
 * @param id the same whenever this news is published or delivered again
 * @param quiet nobody is to be told
 * @param time when it was published
 */
public record Bulletin(String id, Type type, boolean quiet, Instant time, Subject subject) {
  /** What happened. */
  public enum Type implements Word {
    /** It began, or its waiver ended. */
    OPENED,
    UPDATED,
    ACKNOWLEDGED,
    WAIVED,
    /** No longer active: a problem's state says why. */
    RESOLVED
  }

  /** What a bulletin is about, as it stands afterwards. */
  public sealed interface Subject permits Problem, Reruns, Silence {
    String id();
  }
}
