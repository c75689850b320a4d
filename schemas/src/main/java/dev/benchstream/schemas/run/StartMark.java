package dev.benchstream.schemas.run;

import java.util.Map;
import java.util.TreeMap;

/**
 * Tells a run's real start record from the description that any line with headers gives. The mark
 * is an entry in the description's sources, since the event's schema is fixed.
 */
public final class StartMark {
  private static final String KEY = "start";

  private StartMark() {}

  public static Description on(Description description) {
    Map<String, Source> sources = new TreeMap<>(description.sources());
    sources.put(KEY, new Source(Source.Kind.FLAG, "a start record"));
    return with(description, sources);
  }

  public static boolean isOn(Description description) {
    return description.sources().containsKey(KEY);
  }

  public static Description off(Description description) {
    Map<String, Source> sources = new TreeMap<>(description.sources());
    sources.remove(KEY);
    return with(description, sources);
  }

  private static Description with(Description run, Map<String, Source> sources) {
    return new Description(
        run.cluster(),
        run.labels(),
        run.tool(),
        run.toolVersion(),
        run.workload(),
        run.plan(),
        run.time(),
        sources,
        run.backfill());
  }
}
