package dev.benchstream.analyze.compare;

import dev.benchstream.schemas.verdict.Series;
import org.jspecify.annotations.Nullable;

/**
 * A point of the baseline's sweep that the candidate lacks.
 *
 * @param series null for a failed attempt whose folder does not say what it was to measure
 * @param attempt what shows that it was tried and failed; null if nothing does
 */
public record MissingPoint(@Nullable Series series, String name, @Nullable String attempt) {
  public static MissingPoint of(Series series) {
    return new MissingPoint(series, series.name(), null);
  }
}
