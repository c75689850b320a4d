package dev.benchstream.analyze.bisect;

import dev.benchstream.analyze.detect.Gauge;
import dev.benchstream.schemas.metric.Figure;
import dev.benchstream.schemas.verdict.Series;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a loss before a search.
 *
 * @param figure null to use whichever judged figure shows the loss best
 * @param series the one to watch, if the benchmark measures it; null for all
 * @param noisePercent the figure's usual noise in that series; null if it is unknown
 */
public record Focus(
    @Nullable Figure figure, @Nullable Series series, @Nullable Double noisePercent) {
  /** A search runs on other days and machines than the history did. */
  private static final double LEAST_NOISE = 0.005;

  /** Local runs may lack labels that the series was published with, such as {@code gpu}. */
  public boolean names(Series measured) {
    return series != null
        && series.identity().entrySet().containsAll(measured.identity().entrySet());
  }

  Gauge withNoise(Gauge gauge) {
    return noisePercent == null
        ? gauge
        : new Gauge(
            gauge.figure(),
            gauge.minEffect(),
            Math.max(LEAST_NOISE, noisePercent / 100),
            gauge.handicap());
  }
}
