package dev.benchstream.ingest.history;

import dev.benchstream.ingest.identity.NamePattern;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a history is to be read.
 *
 * @param renames from a CSV's heading to the name under which its column is read
 * @param seriesNames takes from a series' name what the row's own cells leave unsaid
 */
public record HistoryOptions(Map<String, String> renames, @Nullable NamePattern seriesNames) {
  public static final HistoryOptions NONE = new HistoryOptions(Map.of(), null);

  /** Throws {@link UserError} for a pattern that makes no sense. */
  public static HistoryOptions of(Map<String, String> renames, @Nullable String seriesNames) {
    return new HistoryOptions(
        Map.copyOf(renames), seriesNames == null ? null : NamePattern.ofSeries(seriesNames));
  }
}
