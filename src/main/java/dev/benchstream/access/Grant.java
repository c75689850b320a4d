package dev.benchstream.access;

import dev.benchstream.schemas.run.Selector;
import dev.benchstream.schemas.text.Word;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a caller may do.
 *
 * @param name the token's name; null on a server without tokens
 * @param clusters those that it may publish for, where {@code *} stands for any text
 */
public record Grant(@Nullable String name, boolean read, boolean decide, List<String> clusters) {
  public static final Grant EVERYTHING = new Grant(null, true, true, List.of("*"));
  public static final Grant NOTHING = new Grant(null, false, false, List.of());

  /** What a route asks of its caller. */
  public enum Need implements Word {
    NOTHING,
    READ,
    DECIDE,
    /** For some cluster; the route then checks {@link #mayPublish}. */
    PUBLISH
  }

  public boolean meets(Need need) {
    return switch (need) {
      case NOTHING -> true;
      case READ -> read;
      case DECIDE -> decide;
      case PUBLISH -> !clusters.isEmpty();
    };
  }

  public boolean mayPublish(String cluster) {
    return clusters.stream()
        .anyMatch(
            glob -> new Selector(Map.of("cluster", glob)).matches(Map.of("cluster", cluster)));
  }
}
