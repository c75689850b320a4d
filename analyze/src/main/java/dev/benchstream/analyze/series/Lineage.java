package dev.benchstream.analyze.series;

import dev.benchstream.analyze.policy.Policy;
import dev.benchstream.schemas.run.Ids;
import dev.benchstream.schemas.text.Json;
import dev.benchstream.schemas.verdict.Difference;
import dev.benchstream.schemas.verdict.Series;
import java.util.Map;
import java.util.TreeMap;

/** Which series are one line of work under two names, because the rules of identity changed. */
public final class Lineage {
  private Lineage() {}

  /**
   * The same for series that differ only in a model's alias, or in fields that not every policy
   * has.
   */
  public static String familyOf(Series series, Policy policy) {
    Map<String, String> fields = new TreeMap<>(series.fields());
    fields.remove("series");
    fields.keySet().removeIf(field -> !Policy.isBuiltIn(field));
    fields.computeIfPresent("model", (key, name) -> policy.modelAliases().getOrDefault(name, name));
    return Ids.of(Json.write(fields));
  }

  /** Whether two series of one family agree in all the further fields that both have. */
  public static boolean agree(Series one, Series other) {
    return Difference.between(one.identity(), other.identity()).stream()
        .allMatch(d -> d.before() == null || d.after() == null || Policy.isBuiltIn(d.field()));
  }
}
