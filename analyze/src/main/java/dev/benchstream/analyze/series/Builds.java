package dev.benchstream.analyze.series;

import dev.benchstream.analyze.policy.Policy;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.verdict.Series;
import java.io.Serializable;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Sorts one sweep's runs, taken in benchmark order, into builds, which may overlap in time. */
public final class Builds implements Serializable {
  private static final long serialVersionUID = 1;
  private static final int MOST_OPEN = 6;

  private final List<Build> open = new ArrayList<>();
  private @Nullable Instant latest;

  /** The builds of runs that are in benchmark order, by their start. */
  public static List<Build> of(Series series, List<Run> runs) {
    Builds builds = new Builds();
    List<Build> all = new ArrayList<>();
    runs.forEach(run -> all.addAll(builds.add(new SeriesRun(series, run))));
    all.addAll(builds.close());
    return all;
  }

  /** The repeats of each of those builds. */
  public static List<List<Run>> repeatsOf(Series series, List<Run> runs) {
    return of(series, runs).stream().flatMap(build -> build.runs().values().stream()).toList();
  }

  /** For runs that name no build: each with the start of its sweep's night as its {@code build}. */
  public static List<Run> labelledByNight(List<Run> runs, Policy policy) {
    record Night(Instant start, Instant latest) {}
    Map<String, Night> nights = new HashMap<>();
    List<Run> labelled = new ArrayList<>();
    for (Run run : runs.stream().sorted(Run.BY_TIME).toList()) {
      Night night =
          nights.merge(
              Sweeps.idOf(SeriesKeys.of(run, policy)),
              new Night(run.time(), run.time()),
              (last, next) ->
                  last.latest.plus(Build.SAME_NIGHT).isBefore(next.start)
                      ? next
                      : new Night(last.start, next.start));
      Map<String, String> labels = new TreeMap<>(run.labels());
      labels.put("build", night.start.truncatedTo(ChronoUnit.SECONDS).toString());
      labelled.add(run.edit().labels(labels).build());
    }
    return labelled;
  }

  /** Returns the builds that neither this run nor any later one can join, by their start. */
  public List<Build> add(SeriesRun next) {
    Instant time = next.run().time();
    Build home = homeOf(next);
    if (home == null) {
      open.add(new Build(next, latest == null ? Duration.ZERO : Duration.between(latest, time)));
    } else {
      home.add(next);
    }
    latest = time;
    return closeBy(time);
  }

  /** Returns the builds that no run from this time on can join, by their start. */
  public List<Build> closeBy(Instant time) {
    List<Build> closed = new ArrayList<>();
    while (open.size() > MOST_OPEN || (!open.isEmpty() && !open.get(0).isOpenAt(time, false))) {
      closed.add(open.remove(0));
    }
    return closed;
  }

  /** Whether a build that began before this run is still open. */
  public boolean isAnyOpenBefore(Run run) {
    return !open.isEmpty() && Run.BY_TIME.compare(open.get(0).first(), run) < 0;
  }

  // Never a build before the series' latest, so that its builds stay in the order of its runs.
  private @Nullable Build homeOf(SeriesRun next) {
    for (int i = open.size() - 1; i >= 0; i--) {
      Build build = open.get(i);
      if (build.admits(next)) {
        return build;
      }
      if (build.runs().containsKey(next.series())) {
        break;
      }
    }
    return null;
  }

  /** Returns the builds that are still open, as they stand. */
  public List<Build> close() {
    List<Build> closed = List.copyOf(open);
    open.clear();
    return closed;
  }
}
