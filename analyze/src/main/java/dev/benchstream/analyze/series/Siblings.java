package dev.benchstream.analyze.series;

import dev.benchstream.schemas.verdict.Difference;
import dev.benchstream.schemas.verdict.Series;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Finds the series that are most like one: the same model under another load, tool or scope. */
public final class Siblings {
  private Siblings() {}

  /**
   * A related series. Each difference goes from the sibling's value to that of the one asked about.
   */
  public record Sibling(Series series, List<Difference> differences) {}

  /** The series that it came from first, then the fewest differing fields and closest numbers. */
  public static List<Sibling> nearest(Series series, Collection<Series> candidates, int limit) {
    Map<String, String> own = comparedFields(series);
    List<String> predecessors = SeriesKeys.predecessors(series).stream().map(Series::id).toList();
    return candidates.stream()
        .filter(other -> !other.id().equals(series.id()))
        .filter(other -> Objects.equals(other.identity().get("model"), own.get("model")))
        .distinct()
        .map(other -> new Sibling(other, Difference.between(comparedFields(other), own)))
        .sorted(
            Comparator.<Sibling, Boolean>comparing(
                    sibling -> !predecessors.contains(sibling.series().id()))
                .thenComparingInt(sibling -> sibling.differences().size())
                .thenComparingDouble(
                    sibling -> sibling.differences().stream().mapToDouble(Siblings::distance).sum())
                .thenComparing(sibling -> sibling.series().id()))
        .limit(limit)
        .toList();
  }

  private static Map<String, String> comparedFields(Series series) {
    Map<String, String> fields = new TreeMap<>(series.fields());
    fields.remove("series");
    return fields;
  }

  // The same workload in another scope is nearest; numbers go by their ratio; other text is far.
  private static double distance(Difference difference) {
    if (Set.of("cluster", "branch", "tool").contains(difference.field())) {
      return 0;
    }
    double before = positive(difference.before());
    double after = positive(difference.after());
    return before > 0 && after > 0 ? 1 - Math.min(before, after) / Math.max(before, after) : 1;
  }

  private static double positive(@Nullable String text) {
    return text != null && text.matches("\\d{1,15}(\\.\\d+)?") ? Double.parseDouble(text) : 0;
  }
}
