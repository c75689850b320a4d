package dev.benchstream.analyze.clue;

import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.metric.Slice;
import dev.benchstream.schemas.text.Text;
import org.jspecify.annotations.Nullable;

/**
 * Neighbouring slices of a workload that got slower than its other requests did.
 *
 * @param over with {@code upTo}, as in {@link Slice}
 * @param before with {@code after}, their geometric mean in milliseconds
 * @param othersPercent how the other requests changed; more is slower
 * @param text such as "prompts over 4,000 tokens: TTFT 38% worse; the others unchanged"
 */
public record SliceLoss(
    Slice.By by,
    int over,
    @Nullable Integer upTo,
    Metric metric,
    double before,
    double after,
    double changePercent,
    double othersPercent,
    String text) {

  SliceLoss remarking(String remark) {
    return new SliceLoss(
        by, over, upTo, metric, before, after, changePercent, othersPercent, text + remark);
  }

  /** Such as "prompts over 4,000 tokens" or "turns 3 to 8". */
  static String requests(Slice.By by, int over, @Nullable Integer upTo) {
    if (by == Slice.By.INPUT_TOKENS) {
      if (upTo == null) {
        return Text.format("prompts over %,d tokens", over);
      }
      return over == 0
          ? Text.format("prompts up to %,d tokens", upTo)
          : Text.format("prompts of %,d to %,d tokens", over + 1, upTo);
    }
    if (upTo == null) {
      return over == 1 ? "turns after the first" : "turns after turn " + over;
    }
    if (upTo == over + 1) {
      return upTo == 1 ? "first turns" : "turn " + upTo;
    }
    return "turns " + (over + 1) + " to " + upTo;
  }
}
