package dev.benchstream.analyze.series;

import dev.benchstream.analyze.policy.Policy;
import dev.benchstream.schemas.verdict.Difference;
import dev.benchstream.schemas.verdict.Series;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds the same workload under other labels, which is most often a label that is stray or was
 * forgotten.
 */
public final class Twins {
  private Twins() {}

  /**
   * Those of the other series that differ from this one only in identity labels or the branch, the
   * nearest first.
   */
  public static List<Siblings.Sibling> of(Series series, Collection<Series> others, Policy policy) {
    return Siblings.nearest(series, others, others.size()).stream()
        .filter(
            sibling ->
                sibling.differences().stream()
                    .map(Difference::field)
                    .allMatch(
                        field ->
                            field.equals("branch") || policy.allIdentityLabels().contains(field)))
        .toList();
  }

  /** Such as "no gpu label in place of gpu=H100", where the twin has the former. */
  public static String labelsOf(Siblings.Sibling twin) {
    return twin.differences().stream()
        .map(
            one ->
                label(one.field(), one.before())
                    + " in place of "
                    + label(one.field(), one.after()))
        .collect(Collectors.joining(", and "));
  }

  private static String label(String name, @Nullable String value) {
    return value == null ? "no " + name + " label" : name + "=" + value;
  }
}
