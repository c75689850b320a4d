package dev.benchstream.analyze.compare;

import dev.benchstream.schemas.metric.Figure;
import dev.benchstream.schemas.verdict.Comparison;
import java.util.List;

/**
 * The change over all the points whose speed was compared, as a geometric mean.
 *
 * @param speed of each point's throughput; of its latency where a request rate fixes the
 *     throughput. More is better
 * @param figures each figure that was judged, signed as it moved
 */
public record Overall(Mean speed, List<OfFigure> figures) {

  /**
   * A mean change, with its 95% confidence interval.
   *
   * @param direction {@code same} while the interval holds zero
   */
  public record Mean(
      double changePercent,
      double lowPercent,
      double highPercent,
      Comparison.Direction direction,
      int points) {}

  /** One figure's mean change. */
  public record OfFigure(Figure metric, Mean change) {}
}
