package dev.benchstream.analyze.detect;

import dev.benchstream.analyze.policy.Rules;
import dev.benchstream.schemas.Run;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Follows the figures of one series, run by run, and confirms that a level moved when this explains
 * the last few runs much better than what the series has done before.
 */
public final class Detector {
  /** How many earlier runs a figure needs before it is judged. */
  public static final int WARM_UP_RUNS = Track.WARM_UP_RUNS;

  private static final int LONGEST_RETURN = 10;
  private static final double RETURN_EVIDENCE = 4;

  private final Gauges gauges;
  private final Map<Gauge, Track> tracks = new LinkedHashMap<>();

  public Detector(Rules rules) {
    gauges = new Gauges(rules);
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
    List<List<Gauge>> groups = gauges.of(run);
    List<Level> usual = levelsOf(groups);
    groups.forEach(
        group -> group.forEach(gauge -> tracks.computeIfAbsent(gauge, Track::new).add(run)));
    List<Shift> shifts =
        usual.stream().map(level -> track(level.gauge()).strongestShift(level)).toList();
    return new Reading(
        shifts,
        shifts.stream()
            .filter(Shift::isConfirmed)
            .max(Shift.BY_WEIGHT)
            .map(this::move)
            .orElse(null));
  }

  private Change move(Shift shift) {
    Run onset = track(shift.from().gauge()).onsetOf(shift);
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
