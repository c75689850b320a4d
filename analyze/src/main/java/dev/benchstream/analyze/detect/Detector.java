package dev.benchstream.analyze.detect;

import dev.benchstream.analyze.policy.Rules;
import dev.benchstream.schemas.Metric;
import dev.benchstream.schemas.Run;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Follows the figures of one series, build by build, and confirms that a level moved when this
 * explains the last few builds much better than what the series has done before. In this package, a
 * run stands for all the repeats of its build.
 */
public final class Detector implements Serializable {
  private static final long serialVersionUID = 1;

  /** How many earlier runs a figure needs before it is judged. */
  public static final int WARM_UP_RUNS = Track.WARM_UP_RUNS;

  private static final int LONGEST_RETURN = 10;
  private static final double RETURN_EVIDENCE = 4;

  private final Gauges gauges;
  private final Map<Gauge, Track> tracks = new LinkedHashMap<>();

  public Detector(Rules rules) {
    this(new Gauges(rules));
  }

  public Detector(Gauges gauges) {
    this.gauges = gauges;
  }

  /**
   * A confirmed move.
   *
   * @param shift that of the figure which shows it best
   * @param before every figure's level before the onset
   */
  public record Change(Shift shift, Run onset, Map<Gauge, Level> before) {}

  /** What one run shows: the best case for a move in each judged figure, and what is confirmed. */
  public record Reading(List<Shift> shifts, @Nullable Change change) {}

  /** Takes the next run in benchmark order. After a confirmed change, the new level is the norm. */
  public Reading add(Run run) {
    List<Shift> shifts = weigh(run, List.of(run), 0);
    return new Reading(shifts, confirmStrongest(shifts));
  }

  /**
   * Takes the next build's repeats, and confirms nothing yet.
   *
   * @param name the run that stands for them in levels and onsets
   * @param handicap the further evidence that confirming takes, since a sweep's many series offer
   *     many flukes
   */
  public List<Shift> weigh(Run name, List<Run> repeats, double handicap) {
    List<List<Gauge>> groups = gauges.of(repeats.get(0));
    List<Level> usual = levelsOf(groups);
    groups.forEach(
        group ->
            group.forEach(gauge -> tracks.computeIfAbsent(gauge, Track::new).add(name, repeats)));
    return usual.stream()
        .map(level -> track(level.gauge()).strongestShift(level, handicap))
        .toList();
  }

  /** Moves to the new level if one of the shifts that were just weighed is confirmed. */
  public @Nullable Change confirmStrongest(List<Shift> shifts) {
    return shifts.stream()
        .filter(Shift::isConfirmed)
        .max(Shift.BY_WEIGHT)
        .map(shift -> move(shift, track(shift.from().gauge()).onsetOf(shift)))
        .orElse(null);
  }

  /**
   * Moves to the level of the last runs on others' evidence. They need {@link #recentDeviations}.
   */
  public Change confirmLast(Gauge gauge, int runs) {
    Run onset = track(gauge).firstOfLast(runs);
    tracks.values().forEach(track -> track.catchUp(onset));
    Level from = Objects.requireNonNull(track(gauge).levelBefore(onset));
    double loss = Robust.median(track(gauge).costsFrom(onset)) - from.cost();
    return move(new Shift(from, runs, loss, Double.POSITIVE_INFINITY), onset);
  }

  /** How far each of the last runs is from the median of a few before them; empty without those. */
  public double[] recentDeviations(Gauge gauge, int runs) {
    return tracks.containsKey(gauge) ? track(gauge).recentDeviations(runs) : new double[0];
  }

  /** The median cost of the last few runs, for a figure that has a level. */
  public double recentCost(Gauge gauge) {
    return track(gauge).recentCost();
  }

  /** Starts each figure that is too young to know its noise with that of a related series. */
  public void borrowNoise(Detector lender) {
    tracks.forEach(
        (gauge, track) ->
            Optional.ofNullable(lender.tracks.get(gauge)).ifPresent(track::borrowNoise));
  }

  /** Before its first run: continues the levels of those figures that mean the same in both. */
  public void inherit(Detector predecessor, Predicate<Metric> meansTheSame) {
    predecessor.tracks.forEach(
        (gauge, track) -> {
          Metric metric = gauge.figure().metric();
          if (track.isReady() && (metric == null || meansTheSame.test(metric))) {
            tracks.computeIfAbsent(gauge, Track::new).inherit(track);
          }
        });
  }

  /** Moves a figure's inherited runs, which are those before {@code first}, by a cost. */
  public void shiftInherited(Gauge gauge, Run first, double offset) {
    Optional.ofNullable(tracks.get(gauge)).ifPresent(track -> track.shiftBefore(first, offset));
  }

  private Change move(Shift shift, Run onset) {
    Map<Gauge, Level> before = new LinkedHashMap<>();
    tracks.forEach(
        (gauge, track) -> {
          Level level = track.levelBefore(onset);
          if (level == null) {
            return;
          }
          before.put(gauge, level);
          // A gain in one figure must not swallow a loss in another that is still unconfirmed.
          if (shift.isLoss()
              || Robust.median(track.costsFrom(onset)) < level.cost() - gauge.minEffect()) {
            track.restartAt(onset);
          }
        });
    return new Change(shift, onset, before);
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
   * The first of the latest runs that are much better explained by a former level than by the
   * present one, or null. Knowing where to look, this needs less evidence than a new move does.
   */
  public @Nullable Run returnTo(Level former) {
    Track track = track(former.gauge());
    List<Run> runs = track.isReady() ? track.level().runs() : List.of();
    Run onset = null;
    double best = RETURN_EVIDENCE;
    for (int first = runs.size() - 2; first >= Math.max(2, runs.size() - LONGEST_RETURN); first--) {
      Level level = Objects.requireNonNull(track.levelBefore(runs.get(first)));
      double evidence =
          Evidence.ofKnownShift(
              level, track.costsFrom(runs.get(first)), former.cost() - level.cost());
      if (evidence > best) {
        best = evidence;
        onset = runs.get(first);
      }
    }
    return onset;
  }

  /** Makes former levels the present ones again, continued by the runs from {@code onset} on. */
  public void resume(Collection<Level> former, Run onset) {
    former.forEach(level -> track(level.gauge()).resume(level, onset));
  }

  private Track track(Gauge gauge) {
    return Objects.requireNonNull(tracks.get(gauge));
  }
}
