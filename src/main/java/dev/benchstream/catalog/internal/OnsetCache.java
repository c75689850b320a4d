package dev.benchstream.catalog.internal;

import dev.benchstream.analyze.internal.symptom.Onset;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Working an onset out decodes up to 125 runs, and lists and repeated alerts ask for the same ones
 * again.
 */
public final class OnsetCache {
  /** Each takes about a kilobyte. */
  private static final int MOST = 2000;

  /** The one that was used longest ago comes first. */
  private final Map<String, Onset> known = new LinkedHashMap<>(16, 0.75f, true);

  /** {@code key} changes with all that the onset is made from. */
  Onset get(String key, Supplier<Onset> fresh) {
    Onset onset;
    synchronized (known) {
      onset = known.get(key);
    }
    if (onset == null) {
      onset = fresh.get();
      synchronized (known) {
        known.put(key, onset);
        if (known.size() > MOST) {
          known.remove(known.keySet().iterator().next());
        }
      }
    }
    return onset;
  }
}
