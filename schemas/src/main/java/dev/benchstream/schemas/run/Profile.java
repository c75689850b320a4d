package dev.benchstream.schemas.run;

import java.util.List;
import java.util.Map;

/**
 * A run's course and its latency distributions, small enough to keep after the requests expire.
 *
 * @param timeline equal steps from the first request to the last; empty without timestamps
 * @param quantiles by metric: the minimum, the 1st to 99th percentiles, and the maximum
 */
public record Profile(List<Step> timeline, Map<String, List<Double>> quantiles) {
  /**
   * The requests that ended in one step; {@code second} is the step's end, from the run's start.
   */
  public record Step(double second, Activity activity) {}
}
