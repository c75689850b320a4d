package dev.benchstream.schemas.upgrade;

import dev.benchstream.schemas.decision.Decision;
import dev.benchstream.schemas.text.Word;
import java.time.Instant;
import java.util.List;

/** A merge or a split as format 2 stored it, on a topic of its own. */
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

  public Decision toDecision() {
    return new Decision(
        id,
        author,
        time,
        reason,
        kind == Kind.MERGE
            ? new Decision.Merge(problem, losses)
            : new Decision.Split(problem, losses));
  }
}
