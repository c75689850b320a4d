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
 * @param works those whose jobs it may take
 */
public record Grant(
    @Nullable String name,
    boolean read,
    boolean decide,
    boolean backup,
    List<String> clusters,
    List<String> works) {
  public static final Grant EVERYTHING =
      new Grant(null, true, true, true, List.of("*"), List.of("*"));
  public static final Grant NOTHING = new Grant(null, false, false, false, List.of(), List.of());

  /** What a route asks of its caller. */
  public enum Need implements Word {
    NOTHING,
    READ,
    DECIDE,
    BACKUP,
    /** For some cluster; the route then checks {@link #mayPublish}. */
    PUBLISH,
    /** Likewise, with {@link #mayWork}. */
    WORK
  }

  public boolean meets(Need need) {
    return switch (need) {
      case NOTHING -> true;
      case READ -> read;
      case DECIDE -> decide;
      case BACKUP -> backup;
      case PUBLISH -> !clusters.isEmpty();
      case WORK -> !works.isEmpty();
    };
  }

  public boolean mayPublish(String cluster) {
    return covers(clusters, cluster);
  }

  public boolean mayWork(String cluster) {
    return covers(works, cluster);
  }

  private static boolean covers(List<String> globs, String cluster) {
    return globs.stream()
        .anyMatch(
            glob -> new Selector(Map.of("cluster", glob)).matches(Map.of("cluster", cluster)));
  }
}
