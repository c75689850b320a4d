package dev.benchstream.analyze.capacity;

import dev.benchstream.analyze.policy.GpuPrices;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.verdict.Comparison;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The cost of a million output tokens, before and after. Either may be unknown. */
public record CostChange(
    @Nullable Double before, @Nullable Double after, @Nullable Double changePercent) {
  /** Null if neither is known. */
  public static @Nullable CostChange of(@Nullable Double before, @Nullable Double after) {
    return before == null && after == null
        ? null
        : new CostChange(
            before, after, before == null || after == null ? null : 100 * (after / before - 1));
  }

  /**
   * By the throughputs that were judged, which allow for nodes; null if that was not among them.
   */
  public static @Nullable CostChange of(
      List<Comparison> figures,
      Map<String, String> labelsBefore,
      Map<String, String> labelsAfter,
      GpuPrices prices) {
    return figures.stream()
        .filter(figure -> figure.metric().equals(TokenCost.THROUGHPUT) && figure.baseline() != null)
        .findFirst()
        .map(
            figure ->
                of(
                    TokenCost.of(figure.baseline(), labelsBefore, prices),
                    TokenCost.of(figure.value(), labelsAfter, prices)))
        .orElse(null);
  }

  @Override
  public String toString() {
    return (before == null ? "unknown" : Text.number(before))
        + " to "
        + (after == null ? "unknown" : Text.number(after))
        + " per million output tokens"
        + (changePercent == null ? "" : Text.format(" (%+.1f%%)", changePercent));
  }
}
