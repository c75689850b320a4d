package dev.benchstream.schemas.verdict;

import dev.benchstream.schemas.metric.Figure;
import dev.benchstream.schemas.text.Word;
import org.jspecify.annotations.Nullable;

/**
 * One figure held against its baseline.
 *
 * @param baseline null for a fixed limit that is judged without one
 * @param changePercent of the baseline, signed as the figure moved; null without a positive
 *     baseline
 * @param noisePercent the usual run-to-run deviation
 * @param limit the error budget, SLO or pinned bound that applies, in the figure's unit
 * @param ruling what this figure alone would make of the run
 */
public record Comparison(
    Figure metric,
    String unit,
    double value,
    @Nullable Double baseline,
    @Nullable Double changePercent,
    @Nullable Double noisePercent,
    @Nullable Double limit,
    Direction direction,
    Ruling ruling) {

  /** The same, with another ruling. */
  public Comparison ruled(Ruling other) {
    return new Comparison(
        metric, unit, value, baseline, changePercent, noisePercent, limit, direction, other);
  }

  /** The change in words, since a lower number is better for some figures and worse for others. */
  public enum Direction implements Word {
    BETTER,
    WORSE,
    SAME
  }
}
