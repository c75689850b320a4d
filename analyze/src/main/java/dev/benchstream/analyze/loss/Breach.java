package dev.benchstream.analyze.loss;

import dev.benchstream.analyze.detect.Wording;
import dev.benchstream.schemas.problem.Loss;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.verdict.Comparison;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One ground for an incident, as it stands after a run.
 *
 * @param onset the first bad run
 * @param comparisons the present level against the last good one, or against a limit
 * @param own the same without what was lost later, which is a breach of its own
 * @param cause with {@code oneJob}, as in {@link Loss}
 */
public record Breach(
    Run onset,
    List<Comparison> comparisons,
    List<Comparison> own,
    Loss.@Nullable Cause cause,
    boolean oneJob) {
  /** One that nothing can come on top of. */
  public Breach(Run onset, List<Comparison> comparisons, Loss.@Nullable Cause cause) {
    this(onset, comparisons, comparisons, cause, false);
  }

  boolean isOfLimit() {
    return comparisons.stream().allMatch(one -> one.limit() != null);
  }

  boolean isOfErrors() {
    return comparisons.stream().anyMatch(Wording::isErrors);
  }

  @Nullable String slowNode() {
    return cause == null ? null : cause.node();
  }
}
