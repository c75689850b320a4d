package dev.benchstream.analyze.stats;

/**
 * Answers percentile questions about a set of values, by linear interpolation between ranks.
 */
interface Quantiles {
  /** For a percent above 0 and up to 100. */
  double at(double percent);
}
