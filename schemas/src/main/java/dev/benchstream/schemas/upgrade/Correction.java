package dev.benchstream.schemas.upgrade;

import dev.benchstream.schemas.decision.Decision;
import dev.benchstream.schemas.run.Selector;
import dev.benchstream.schemas.text.Word;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A withdrawal or a relabelling as format 2 stored it, on a topic of its own. */
public record Correction(
    String id,
    String author,
    Instant time,
    String reason,
    Kind kind,
    List<String> runs,
    @Nullable Selector scope,
    @Nullable String cluster,
    Map<String, String> labels,
    List<String> removedLabels) {

  /** What was decided. */
  public enum Kind implements Word {
    WITHDRAW,
    RELABEL
  }

  public Decision toDecision() {
    return new Decision(
        id,
        author,
        time,
        reason,
        kind == Kind.WITHDRAW
            ? new Decision.Withdraw(runs.size(), runs, scope)
            : new Decision.Relabel(runs.size(), runs, scope, cluster, labels, removedLabels));
  }
}
