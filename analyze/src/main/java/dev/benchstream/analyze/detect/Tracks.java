package dev.benchstream.analyze.detect;

import static dev.benchstream.analyze.detect.Tuning.BARS;
import static dev.benchstream.analyze.detect.Tuning.HISTORY;
import static java.util.Objects.requireNonNull;

import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.verdict.Series;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One point of a sweep: the history of each of its figures, build by build. */
public final class Tracks implements Serializable {
  private static final long serialVersionUID = 1;

  private static final int LONGEST_RETURN = 10;

  private final Series series;
  private final Gauges gauges;
  private final Map<Gauge, Track> tracks = new LinkedHashMap<>();
  private final List<Reading> readings = new ArrayList<>();
  private List<Gauge> judged = List.of();
  private int proposed;

  /**
   * A confirmed change, as one series has it.
   *
   * @param from the level before it, of the figure that shows it
   * @param loss negative for a gain
   * @param before every figure's level before the onset
   */
  public record Move(Level from, double loss, Run onset, Map<Gauge, Level> before) {}

  public Tracks(Series series, Gauges gauges) {
    this.series = series;
    this.gauges = gauges;
  }

  /** Takes the offsets that its pool has learned by now, for the builds that it has. */
  public void relearn(Offset.Hindsight pool) {
    boolean changed = false;
    for (Reading reading : readings) {
      changed |= reading.relearn(pool);
    }
    if (changed) {
      tracks.values().forEach(Track::refit);
    }
  }

  /** Takes the next build's repeats. Returns the levels that it is held against. */
  public List<Level> add(Reading reading, List<Run> repeats) {
    List<List<Gauge>> groups = gauges.of(repeats.get(0));
    List<Level> usual = levelsOf(groups);
    judged = usual.stream().map(Level::gauge).toList();
    groups.forEach(
        group ->
            group.forEach(
                gauge -> tracks.computeIfAbsent(gauge, this::newTrack).add(reading, repeats)));
    readings.add(reading);
    Robust.keepLast(HISTORY.baseline() + HISTORY.longestStretch(), readings);
    return usual;
  }

  /**
   * A copy that goes on with a proposed change's builds, which have the figures of this run.
   *
   * @param former levels that they are to be held against in place of the present ones
   */
  public Tracks trying(Map<Reading, List<Run>> builds, Run like, Collection<Level> former) {
    Tracks copy = new Tracks(series, gauges);
    copy.judged = levelsFor(like).stream().map(Level::gauge).toList();
    for (Gauge gauge : copy.judged) {
      Track track = track(gauge).copy();
      former.stream()
          .filter(level -> level.gauge().equals(gauge))
          .forEach(level -> track.resume(level, Long.MAX_VALUE));
      builds.forEach(
          (reading, repeats) -> {
            if (gauge.costs(repeats).length > 0) {
              track.add(reading, repeats);
            }
          });
      copy.tracks.put(gauge, track);
    }
    copy.readings.addAll(builds.keySet());
    copy.proposed = builds.size();
    return copy;
  }

  /** The figures of its latest build that had a level to be held against. */
  List<Gauge> judged() {
    return judged;
  }

  /** How many of its builds are on trial. */
  int proposed() {
    return proposed;
  }

  public Reading latest() {
    return readings.get(readings.size() - 1);
  }

  /**
   * The offset of a node that its pool knows nothing of. It is in no doubt if the series has always
   * run there, or had no labels: its level or its noise then holds the offset already.
   */
  public Offset offsetOfUnknown(String node, Offset prior) {
    List<Reading> alike =
        readings.stream().filter(one -> one.node() == null || node.equals(one.node())).toList();
    return 2 * alike.size() < readings.size()
        ? prior
        : new Offset(alike.isEmpty() ? 0 : alike.get(alike.size() - 1).offset().cost(), 0);
  }

  /** What a node with this offset adds to a figure's cost. */
  public double share(Gauge gauge, Offset offset) {
    return track(gauge).share(offset);
  }

  /** Null unless it is judged on the figure, and has builds before the onset. */
  public @Nullable Level levelBefore(Change change) {
    return levelBefore(change.gauge(), change.onset(), change.baseline());
  }

  /** The same for the last builds before one of the sweep's. */
  public @Nullable Level levelBefore(Gauge gauge, long build, int most) {
    return judged.contains(gauge) ? track(gauge).levelBefore(build, most) : null;
  }

  /** A figure's costs from this build of the sweep on, less their nodes' offsets. */
  public double[] costsFrom(Gauge gauge, long build) {
    return track(gauge).costs(track(gauge).from(build));
  }

  /** Makes the level that a confirmed change has brought the present one. */
  public Move move(Change change) {
    Level from = requireNonNull(levelBefore(change));
    Run onset = track(change.gauge()).from(change.onset()).get(0).reading().run();
    double loss = Robust.median(costsFrom(change.gauge(), change.onset())) - from.cost();
    Map<Gauge, Level> before = new LinkedHashMap<>();
    tracks.forEach(
        (gauge, track) -> {
          Level level = track.levelBefore(change.onset(), change.baseline());
          if (level == null) {
            return;
          }
          before.put(gauge, level);
          // A gain in one figure must not swallow a loss in another that is still unconfirmed.
          if (change.isLoss()
              || Robust.median(track.costs(track.from(change.onset())))
                  < level.cost() - gauge.minEffect()) {
            track.restartAt(change.onset());
          }
          if (change.kind() == Change.Kind.NOISE) {
            track.forgetNoise();
          }
        });
    return new Move(from, loss, onset, before);
  }

  /** The present levels of the figures on which this run would be judged. */
  public List<Level> levelsFor(Run run) {
    return levelsOf(gauges.of(run));
  }

  private List<Level> levelsOf(List<List<Gauge>> groups) {
    List<Level> levels = new ArrayList<>();
    for (List<Gauge> group : groups) {
      for (Gauge gauge : group) {
        Track track = tracks.get(gauge);
        if (track != null && track.isReady()) {
          levels.add(track.level());
          break;
        }
      }
    }
    return levels;
  }

  /**
   * The first of the latest builds that are much better explained by a former level than by the
   * present one, or null. Knowing where to look, this needs less evidence than a new move does.
   */
  public @Nullable Run returnTo(Level former) {
    Track track = track(former.gauge());
    List<Track.Point> points = track.present();
    Run onset = null;
    double best = BARS.back();
    for (int i = points.size() - 2; i >= Math.max(1, points.size() - LONGEST_RETURN); i--) {
      Reading first = points.get(i).reading();
      Level level = requireNonNull(track.levelBefore(first.build(), HISTORY.baseline()));
      double evidence =
          level
              .stretch(track.costs(track.from(first.build())))
              .ofMoveBy(former.cost() - level.cost());
      if (evidence > best) {
        best = evidence;
        onset = first.run();
      }
    }
    return onset;
  }

  /** Makes former levels the present ones again, continued by the builds from this run on. */
  public void resume(Collection<Level> former, Run onset) {
    long build =
        readings.stream()
            .filter(reading -> Run.BY_TIME.compare(reading.run(), onset) >= 0)
            .findFirst()
            .orElseThrow()
            .build();
    former.forEach(level -> track(level.gauge()).resume(level, build));
  }

  /** Starts each figure that is too young to know its noise with that of a related series. */
  public void borrowNoise(Tracks lender) {
    tracks.forEach(
        (gauge, track) ->
            Optional.ofNullable(lender.tracks.get(gauge)).ifPresent(track::borrowNoise));
  }

  /** Before its first build: continues the levels of those figures that mean the same in both. */
  public void inherit(Tracks predecessor, Predicate<Metric> meansTheSame) {
    predecessor.tracks.forEach(
        (gauge, track) -> {
          Metric metric = gauge.figure().metric();
          if (track.isReady() && (metric == null || meansTheSame.test(metric))) {
            tracks.computeIfAbsent(gauge, this::newTrack).inherit(track);
          }
        });
  }

  /** Moves a figure's inherited builds, which are those before {@code first}, by a cost. */
  public void shiftInherited(Gauge gauge, Run first, double cost) {
    Optional.ofNullable(tracks.get(gauge)).ifPresent(track -> track.shiftBefore(first, cost));
  }

  private Track newTrack(Gauge gauge) {
    return new Track(gauge, Gauges.followsNode(gauge, series) ? 1 : 0);
  }

  Track track(Gauge gauge) {
    return requireNonNull(tracks.get(gauge));
  }
}
