package dev.benchstream.schemas.run;

import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The one rule for when two names are one commit: a hash may be shortened, and any other name may
 * not.
 */
public final class Commits {
  private static final int SHORTEST = 7;

  private Commits() {}

  /** Two absent names count as the same. */
  public static boolean same(@Nullable String one, @Nullable String other) {
    return Objects.equals(one, other)
        || (one != null
            && other != null
            && one.regionMatches(true, 0, other, 0, Math.min(one.length(), other.length()))
            && isHash(one)
            && isHash(other));
  }

  /** What all names of a commit share, for maps and indexes. Different commits very seldom do. */
  public static String key(String commit) {
    return isHash(commit) ? commit.substring(0, SHORTEST).toLowerCase(Locale.ROOT) : commit;
  }

  public static @Nullable String keyOrNull(@Nullable String commit) {
    return commit == null ? null : key(commit);
  }

  /** One name for each commit, in their order. */
  public static List<String> distinct(Stream<String> commits) {
    Map<String, String> byKey = new LinkedHashMap<>();
    commits.forEachOrdered(commit -> byKey.putIfAbsent(key(commit), commit));
    return List.copyOf(byKey.values());
  }

  private static boolean isHash(String name) {
    return name.length() >= SHORTEST && name.chars().allMatch(HexFormat::isHexDigit);
  }

  /** A hash cut to what people read; any other name whole. */
  public static String brief(String name) {
    return name.matches("\\p{XDigit}{13,}") ? name.substring(0, 10) : name;
  }
}
