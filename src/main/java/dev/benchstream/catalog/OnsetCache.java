package dev.benchstream.catalog;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.benchstream.analyze.clue.Onset;
import java.util.function.Supplier;

/**
 * Working an onset out decodes up to 125 runs, and lists and repeated alerts ask for the same ones
 * again.
 */
public final class OnsetCache {
  /** Each takes about a kilobyte. */
  private static final int MOST = 2000;

  private final Cache<String, Onset> known = Caffeine.newBuilder().maximumSize(MOST).build();

  /** {@code key} changes with all that the onset is made from. */
  Onset get(String key, Supplier<Onset> fresh) {
    return known.get(key, same -> fresh.get());
  }
}
