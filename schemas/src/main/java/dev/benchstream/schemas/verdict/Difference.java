package dev.benchstream.schemas.verdict;

import dev.benchstream.schemas.run.Commits;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A field that differs between two runs or two series. Null means that the side lacks it. */
public record Difference(String field, @Nullable String before, @Nullable String after) {
  public static List<Difference> between(Map<String, String> before, Map<String, String> after) {
    SortedSet<String> fields = new TreeSet<>(before.keySet());
    fields.addAll(after.keySet());
    return fields.stream()
        .filter(field -> !Objects.equals(before.get(field), after.get(field)))
        .filter(
            field -> !(field.equals("commit") && Commits.same(before.get(field), after.get(field))))
        .map(field -> new Difference(field, before.get(field), after.get(field)))
        .toList();
  }

  @Override
  public String toString() {
    return field
        + ": "
        + Objects.requireNonNullElse(before, "(none)")
        + " -> "
        + Objects.requireNonNullElse(after, "(none)");
  }
}
