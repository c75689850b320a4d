package dev.benchstream.schemas.internal;

import dev.benchstream.schemas.Word;
import java.time.Instant;
import java.util.List;

/**
 * A record of the regroupings topic: a person's decision on which losses belong together. A
 * revocation on the decisions topic takes it back.
 *
 * @param problem the one that keeps its id
 * @param losses for a merge, those of both problems; for a split, those that leave
 */
public record Regrouping(
    String id,
    String author,
    Instant time,
    String reason,
    Kind kind,
    String problem,
    List<String> losses) {

  /** What was decided. */
  public enum Kind implements Word {
    MERGE,
    SPLIT
  }
}
