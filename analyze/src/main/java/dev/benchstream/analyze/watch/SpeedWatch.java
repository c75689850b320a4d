package dev.benchstream.analyze.watch;

import static dev.benchstream.analyze.detect.Tuning.HISTORY;
import static java.util.Objects.requireNonNull;

import dev.benchstream.analyze.detect.Change;
import dev.benchstream.analyze.detect.Detection;
import dev.benchstream.analyze.detect.Gauge;
import dev.benchstream.analyze.detect.Gauges;
import dev.benchstream.analyze.detect.Level;
import dev.benchstream.analyze.detect.PointGroup;
import dev.benchstream.analyze.detect.Reading;
import dev.benchstream.analyze.detect.Robust;
import dev.benchstream.analyze.detect.Tracks;
import dev.benchstream.analyze.loss.Breach;
import dev.benchstream.analyze.node.SlowNodes;
import dev.benchstream.analyze.series.RunLabels;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.verdict.Comparison;
import dev.benchstream.schemas.verdict.Ruling;
import dev.benchstream.schemas.verdict.Series;
import java.io.Serializable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Holds one series' runs of like lengths against their learned level, or against the last good one
 * while they are regressed. A build is first weighed, and concluded once its sweep has had its say.
 */
public final class SpeedWatch implements Serializable {
  private static final long serialVersionUID = 1;

  /** A proposed change comes after every build of its branch. */
  private static final long FIRST_PROPOSED_BUILD = Long.MAX_VALUE / 2;

  private final Gauges gauges;
  private final Tracks tracks;

  /** The oldest first; each began while the one before it was open. */
  private final List<OpenRegression> regressions = new ArrayList<>();

  private final List<Run> recent = new ArrayList<>();

  private final Map<Gauge, Double> suspectedLosses = new HashMap<>();
  private @Nullable NoiseLoss noisy;
  private List<Level> usual = List.of();
  private @Nullable Run latest;
  private int builds;

  /**
   * A proposed change's observations.
   *
   * @param tracks those of the series, going on with them
   * @param slow their node, if it is slow
   */
  public record OnTrial(
      SpeedWatch watch,
      List<Observation> observations,
      Tracks tracks,
      SlowNodes.@Nullable Slow slow) {}

  /**
   * What speed makes of a build or a trial.
   *
   * @param detection the gravest that it has its share in, if any
   * @param recovery if a loss has just ended, the first run at the former level
   * @param allowance a sentence on its node's offset, if that is large enough to matter
   */
  public record Outcome(
      List<Comparison> comparisons,
      List<Level> heldAgainst,
      @Nullable Detection detection,
      @Nullable Run recovery,
      @Nullable String allowance) {
    /** The time of the latest run that it rests on, given those of its series and of its build. */
    public Instant known(Instant series, Instant build) {
      if (detection != null && detection.peers() != null) {
        return detection.peers().known();
      }
      return detection == null || detection.group().scope() == PointGroup.Scope.SERIES
          ? series
          : build;
    }

    /** The runs of those levels, one for each build. */
    List<Run> baseline() {
      if (heldAgainst.stream().allMatch(level -> level.hasSameRunsAs(heldAgainst.get(0)))) {
        return heldAgainst.isEmpty() ? List.of() : heldAgainst.get(0).runs();
      }
      SortedSet<Run> runs = new TreeSet<>(Run.BY_TIME);
      heldAgainst.forEach(level -> runs.addAll(level.runs()));
      return List.copyOf(runs);
    }
  }

  SpeedWatch(Series series, Gauges gauges) {
    this.gauges = gauges;
    tracks = new Tracks(series, gauges);
  }

  /** Takes a build, and concludes nothing yet. {@code number} counts the sweep's builds. */
  public void take(Observation observation, long number, BuildNodes placement) {
    builds++;
    latest = observation.typical(gauges);
    Run name = observation.name();
    recent.add(name);
    Robust.keepLast(CannotTell.RECENT_RUNS, recent);
    tracks.relearn(placement.pool());
    usual =
        tracks.add(
            new Reading(name, number, RunLabels.node(name), placement.offsetOf(name, tracks)),
            observation.repeats());
  }

  /** {@code found} is what it has its share in, the gravest first. */
  public Outcome conclude(Observation observation, List<Detection> found) {
    Map<Gauge, Detection> gravest = byGauge(found);
    Map<Gauge, Level> before = new HashMap<>();
    gravest.forEach(
        (gauge, one) -> before.put(gauge, requireNonNull(tracks.levelBefore(one.change()))));
    Detection confirmed = found.stream().filter(Detection::isConfirmed).findFirst().orElse(null);
    Tracks.Move move = confirmed == null ? null : tracks.move(confirmed.change());
    OpenRegression earlier = regressions.isEmpty() ? null : regressions.get(0);
    Run recovery = follow(confirmed, move);
    OpenRegression outermost = regressions.isEmpty() ? earlier : regressions.get(0);
    suspectedLosses.clear();
    List<Level> levels = new ArrayList<>();
    List<Comparison> comparisons = new ArrayList<>();
    for (Level present : usual) {
      Gauge gauge = present.gauge();
      Detection own = gravest.get(gauge);
      Level level =
          barOf(
              move == null
                  ? before.getOrDefault(gauge, present)
                  : move.before().getOrDefault(gauge, present),
              outermost);
      double node = tracks.share(gauge, tracks.latest().offset());
      double cost = observation.cost(gauge);
      Ruling ruling =
          own == null || own.change().kind() == Change.Kind.NOISE ? Ruling.PASS : own.ruling();
      levels.add(level);
      comparisons.add(
          gauge.compare(
              cost,
              level.cost() + node,
              level.noise(),
              null,
              ruling(ruling, level, cost - node, earlier != null)));
      if (own != null && (move == null || own.oneJob())) {
        suspectedLosses.put(gauge, own.change().size());
      }
    }
    usual = List.of();
    return new Outcome(
        comparisons,
        levels,
        found.stream().findFirst().orElse(null),
        recovery,
        levels.isEmpty() ? null : allowance(tracks.latest()));
  }

  private static Map<Gauge, Detection> byGauge(List<Detection> found) {
    Map<Gauge, Detection> gravest = new HashMap<>();
    found.forEach(one -> gravest.putIfAbsent(one.change().gauge(), one));
    return gravest;
  }

  private static @Nullable String allowance(Reading reading) {
    double offset = reading.offset().cost();
    return Math.abs(offset) < Gauges.PACE.minEffect()
        ? null
        : Text.format(
            "The baseline allows for node %s, which is %s %s than its pool.",
            reading.node(),
            Text.percent(Gauges.PACE.percent(offset)),
            offset > 0 ? "slower" : "faster");
  }

  /** Returns the first run at the former level, if a loss has ended. */
  private @Nullable Run follow(@Nullable Detection confirmed, Tracks.@Nullable Move move) {
    regressions.forEach(OpenRegression::repeated);
    boolean lost = confirmed != null && confirmed.change().isLoss();
    if (confirmed != null && move != null && lost) {
      OpenRegression last = regressions.isEmpty() ? null : regressions.get(regressions.size() - 1);
      if (confirmed.change().kind() == Change.Kind.NOISE) {
        noisy = noisy != null ? noisy : new NoiseLoss(confirmed, move);
      } else if (last == null || last.isExceededBy(move)) {
        regressions.add(new OpenRegression(confirmed, move));
      } else {
        last.widen(move);
      }
    }
    if (noisy != null && noisy.isOver(levels())) {
      noisy = null;
    }
    regressions.forEach(regression -> regression.update(levels()));
    for (int i = 0; i < regressions.size() && !lost; i++) {
      Run recovery = regressions.get(i).recovery(tracks, move, requireNonNull(latest));
      if (recovery != null) {
        tracks.resume(regressions.get(i).goodLevels(), recovery);
        regressions.subList(i, regressions.size()).clear();
        regressions.forEach(regression -> regression.update(levels()));
        return recovery;
      }
    }
    return null;
  }

  private static Level barOf(Level usual, @Nullable OpenRegression regression) {
    return Objects.requireNonNullElse(
        regression == null ? null : regression.goodLevel(usual.gauge()), usual);
  }

  private Ruling ruling(Ruling found, Level level, double cost, boolean wasRegressed) {
    if (regressions.stream().anyMatch(regression -> regression.afflicts(level.gauge(), cost))) {
      return Ruling.REGRESSION;
    }
    boolean worse = cost > level.cost();
    return switch (found) {
      case REGRESSION, SUSPECT -> worse ? found : Ruling.PASS;
      // Climbing out of a regression is no gain over the baseline.
      case IMPROVED -> wasRegressed || worse ? Ruling.PASS : Ruling.IMPROVED;
      default -> Ruling.PASS;
    };
  }

  OnTrial onTrial(List<Observation> observations, BuildNodes placement) {
    Map<Reading, List<Run>> proposed = new LinkedHashMap<>();
    for (Observation each : observations) {
      Run name = each.name();
      proposed.put(
          new Reading(
              name,
              FIRST_PROPOSED_BUILD + proposed.size(),
              RunLabels.node(name),
              placement.usualOffsetOf(name, tracks)),
          each.repeats());
    }
    Run last = observations.get(observations.size() - 1).last();
    // One job's collapse may have been a sick node, and must not let a change through.
    List<Level> former =
        regressions.stream()
            .filter(OpenRegression::isOfOneJob)
            .flatMap(regression -> regression.goodLevels().stream())
            .toList();
    return new OnTrial(
        this, observations, tracks.trying(proposed, last, former), placement.slowFor(last));
  }

  /** Judges a proposed change against the present level, and learns nothing. */
  Outcome trial(OnTrial tried, List<Detection> found) {
    Map<Gauge, Detection> gravest = byGauge(found);
    List<Level> levels = new ArrayList<>();
    List<Comparison> comparisons = new ArrayList<>();
    for (Level present :
        tracks.levelsFor(tried.observations.get(tried.observations.size() - 1).last())) {
      Gauge gauge = present.gauge();
      Detection own = gravest.get(gauge);
      Level level =
          requireNonNull(
              tried.tracks.levelBefore(
                  gauge,
                  FIRST_PROPOSED_BUILD,
                  own == null ? HISTORY.baseline() : own.change().baseline()));
      double cost =
          Robust.median(
              tried.observations.stream()
                  .mapToDouble(each -> each.cost(gauge))
                  .filter(each -> !Double.isNaN(each))
                  .toArray());
      double corrected = Robust.median(tried.tracks.costsFrom(gauge, FIRST_PROPOSED_BUILD));
      Ruling ruling = own == null ? Ruling.PASS : own.ruling();
      // The branch's own last runs show much the same loss, and it is too early to confirm it
      // there.
      double loss = corrected - level.cost();
      if (ruling == Ruling.REGRESSION
          && Math.abs(suspectedLosses.getOrDefault(gauge, Double.NaN) - loss) < loss / 3) {
        ruling = Ruling.SUSPECT;
      }
      levels.add(level);
      comparisons.add(gauge.compare(cost, cost - loss, level.noise(), null, ruling));
    }
    return new Outcome(
        comparisons,
        levels,
        found.stream().findFirst().orElse(null),
        null,
        levels.isEmpty() ? null : allowance(tried.tracks.latest()));
  }

  /** Null when the runs' lengths are those of this watch; else a clause on how they differ. */
  @Nullable String otherWork(List<Run> runs) {
    return CannotTell.ofLengths(recent, runs);
  }

  /** The present levels of the figures that the latest build had. */
  public List<Level> levels() {
    return latest == null ? List.of() : tracks.levelsFor(latest);
  }

  /** The level that the series is held to: the last good one while it is regressed. */
  public Level bar(Level present) {
    return barOf(present, regressions.isEmpty() ? null : regressions.get(0));
  }

  public Tracks tracks() {
    return tracks;
  }

  /** A typical run of the latest build. */
  public @Nullable Run latest() {
    return latest;
  }

  public int builds() {
    return builds;
  }

  List<Breach> breaches() {
    return Stream.concat(
            OpenRegression.breaches(regressions).stream(),
            Stream.ofNullable(noisy).map(NoiseLoss::breach))
        .toList();
  }

  void accept(Predicate<Breach> accepted) {
    OpenRegression.accept(regressions, accepted);
    if (noisy != null && accepted.test(noisy.breach())) {
      noisy = null;
    }
  }
}
