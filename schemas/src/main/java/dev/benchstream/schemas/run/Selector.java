package dev.benchstream.schemas.run;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.benchstream.schemas.verdict.Series;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Picks runs or series by their fields, as in {@code cluster=east,model=Qwen*}. Every term must
 * match, {@code *} stands for any text, and no terms match everything. A comma in a value has a
 * backslash before it.
 */
public record Selector(@JsonValue Map<String, String> terms) {
  public static final Selector ALL = new Selector(Map.of());

  public Selector {
    terms = Labels.checked(terms);
  }

  /**
   * A file may give the text that {@link #parse} takes, or a mapping, whose values may hold commas.
   */
  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  static Selector ofMapping(Map<String, String> terms) {
    return new Selector(terms);
  }

  @JsonCreator
  public static Selector parse(String text) {
    return text.isBlank()
        ? ALL
        : new Selector(
            Labels.parse(
                Arrays.stream(text.split("(?<!\\\\),"))
                    .map(term -> term.strip().replace("\\,", ","))
                    .toList()));
  }

  /** Takes the map of {@link Run#fields} or {@link Series#fields}. */
  public boolean matches(Map<String, String> fields) {
    return terms.entrySet().stream()
        .allMatch(
            term -> {
              String value = fields.get(term.getKey());
              return value != null
                  && (globMatches(term.getValue(), value)
                      || (term.getKey().equals("commit") && Commits.same(term.getValue(), value)));
            });
  }

  // Not a regular expression, which a pattern with many stars could send into long backtracking.
  private static boolean globMatches(String glob, String value) {
    String[] parts = glob.split("\\*", -1);
    if (parts.length == 1) {
      return glob.equals(value);
    }
    if (!value.startsWith(parts[0])) {
      return false;
    }
    int from = parts[0].length();
    for (int i = 1; i < parts.length - 1; i++) {
      int at = value.indexOf(parts[i], from);
      if (at < 0) {
        return false;
      }
      from = at + parts[i].length();
    }
    String last = parts[parts.length - 1];
    return value.length() - last.length() >= from && value.endsWith(last);
  }

  @Override
  public String toString() {
    return terms.entrySet().stream()
        .map(term -> term.toString().replace(",", "\\,"))
        .collect(Collectors.joining(","));
  }
}
