package dev.benchstream.analyze.judge;

import static java.util.Objects.requireNonNull;

import dev.benchstream.analyze.decision.SeriesDecisions;
import dev.benchstream.analyze.decision.WaiverQueue;
import dev.benchstream.analyze.detect.Detection;
import dev.benchstream.analyze.detect.Tracks;
import dev.benchstream.analyze.detect.Wording;
import dev.benchstream.analyze.loss.Assessment;
import dev.benchstream.analyze.loss.Breach;
import dev.benchstream.analyze.loss.Episode;
import dev.benchstream.analyze.loss.Episodes;
import dev.benchstream.analyze.loss.JudgedRun;
import dev.benchstream.analyze.loss.RunOutcome;
import dev.benchstream.analyze.node.SlowNodes;
import dev.benchstream.analyze.series.RunLabels;
import dev.benchstream.analyze.watch.BuildNodes;
import dev.benchstream.analyze.watch.NodeWatch;
import dev.benchstream.analyze.watch.Observation;
import dev.benchstream.analyze.watch.SlimRuns;
import dev.benchstream.analyze.watch.SpeedWatch;
import dev.benchstream.analyze.watch.SweepContext;
import dev.benchstream.analyze.watch.ToolBridge;
import dev.benchstream.analyze.watch.Watches;
import dev.benchstream.schemas.run.Finding;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.run.Validity;
import dev.benchstream.schemas.verdict.Comparison;
import dev.benchstream.schemas.verdict.Ruling;
import dev.benchstream.schemas.verdict.Series;
import java.io.Serializable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One series, judged build by build in benchmark order, each build from the earlier ones only. */
public final class SeriesTimeline implements Serializable {
  private static final long serialVersionUID = 1;

  private final Series series;
  private final Watches watches;
  private final Episodes episodes = new Episodes();
  private final NodeWatch nodes = new NodeWatch();
  private final WaiverQueue waiving = new WaiverQueue();
  private final Cadence reporting = new Cadence();
  private final Proposals proposals = new Proposals();
  private final OlderCommits olderCommits = new OlderCommits();
  private @Nullable ToolBridge bridge;
  private final Set<SeriesDecisions.Acceptance> applied = new HashSet<>();
  private List<Comparison> lastCompared = List.of();

  private Instant settledThrough = Instant.MIN;
  private long builds;
  private boolean latestShowsLoss;

  /** A build's runs, screened; and those that speed has a say in, by the watch of their lengths. */
  record Turn(
      List<Watches.Screened> runs,
      Map<SpeedWatch, Observation> observations,
      BuildNodes placement) {}

  /** What speed and the pin make of an observation. */
  private record Concluded(SpeedWatch.Outcome speed, List<Comparison> pinned) {}

  SeriesTimeline(Series series, Watches watches) {
    this.series = series;
    this.watches = watches;
  }

  void endNodeLossesBefore(Instant time, SweepContext around) {
    if (!nodes.breaches().isEmpty()) {
      acceptBefore(time, around);
      nodes.endBefore(time, series, episodes, around);
    }
  }

  Turn begin(List<Run> repeats, BuildNodes placement, SweepContext around) {
    builds++;
    acceptBefore(repeats.get(0).time(), around);
    reporting.build(repeats.get(0).time());
    List<Watches.Screened> runs =
        repeats.stream()
            .map(run -> watches.screen(run, around.remembered(run), placement.slowFor(run) != null))
            .toList();
    Map<SpeedWatch, Observation> observations = new LinkedHashMap<>();
    for (Watches.Screened run : runs) {
      if (run.speed() != null) {
        observations
            .computeIfAbsent(run.speed(), speed -> new Observation(run.stub(), new ArrayList<>()))
            .repeats()
            .add(run.run());
      }
    }
    return new Turn(runs, observations, placement);
  }

  /**
   * Ends a turn, given what its build shows.
   *
   * @param ended when the build's last run began
   * @param capacity a clause on what its curve has lost in this build, if anything
   */
  void conclude(
      Turn turn,
      Map<Tracks, List<Detection>> found,
      Instant ended,
      @Nullable String capacity,
      SweepContext around) {
    Map<SpeedWatch, Concluded> concluded = new HashMap<>();
    for (Watches.Screened run : turn.runs) {
      SpeedWatch speed = run.speed();
      if (speed == null) {
        record(run, requireNonNull(run.settled()), run.run().time(), null, capacity, around);
        continue;
      }
      Observation own = requireNonNull(turn.observations.get(speed));
      SlowNodes.Slow slow = turn.placement.slowFor(run.run());
      Concluded outcome =
          concluded.computeIfAbsent(
              speed,
              unused -> {
                SpeedWatch.Outcome ofSpeed =
                    speed.conclude(own, found.getOrDefault(speed.tracks(), List.of()));
                return new Concluded(
                    ofSpeed, slow == null ? watches.pinned(own, ofSpeed) : List.of());
              });
      Assessment assessment = assess(run, own, outcome, speed.builds() - 1);
      Instant known = outcome.speed.known(own.last().time(), ended);
      if (slow != null) {
        assessment =
            onSlowNode(assessment, slow, turn.placement.newlySlow().contains(slow.node()), run);
      }
      record(run, assessment, known, outcome.speed.recovery(), capacity, around);
    }
  }

  private Assessment assess(
      Watches.Screened run, Observation own, Concluded found, int earlierBuilds) {
    List<Comparison> limits = Stream.concat(run.limits().stream(), found.pinned.stream()).toList();
    Assessment assessment = watches.assess(List.of(run.run()), limits, found.speed, earlierBuilds);
    int repeats = own.repeats().size();
    if (repeats > 1) {
      assessment =
          assessment.remarking(
              "On speed, a build's repeats count as one run: the median of these " + repeats + ".");
    }
    return bridge == null ? assessment : bridge.explain(assessment);
  }

  // The node's slowness is allowed for, but only roughly, so a small loss could hide behind it.
  private Assessment onSlowNode(
      Assessment found, SlowNodes.Slow slow, boolean newly, Watches.Screened run) {
    if (newly) {
      nodes.open(slow, series, run.run(), run.stub());
    }
    String why = Wording.sentence(NodeWatch.describe(slow));
    return found.ruling().exitCode() != 0
        ? found.remarking(why)
        : new Assessment(
            Ruling.SUSPECT,
            why + " That explains this run's speed; run it again on another node.",
            found.comparisons(),
            found.baseline(),
            null);
  }

  private void record(
      Watches.Screened run,
      Assessment assessment,
      Instant known,
      @Nullable Run recovery,
      @Nullable String capacity,
      SweepContext around) {
    episodes.add(
        new RunOutcome(run.stub(), builds, assessment.ruling(), known, recovery, capacity),
        breachesWith(run.breaches()));
    latestShowsLoss =
        assessment.ruling() == Ruling.REGRESSION
            || run.run().findings().stream().anyMatch(f -> f.code().equals(Finding.ALL_FAILED));
    lastCompared = assessment.comparisons().isEmpty() ? lastCompared : assessment.comparisons();
    Episode open = episodes.open();
    if (open == null) {
      tell(new JudgedRun(run.run(), assessment, true, null), around);
      return;
    }
    Assessment remarked =
        assessment.ruling() == Ruling.PASS && open.latest().cause() == null
            ? assessment.remarking("The incident stays open until further runs confirm that.")
            : assessment;
    tell(new JudgedRun(run.run(), remarked, true, open), around);
  }

  /** Whether the run is judged apart: it moves no level and opens no incident. */
  boolean setsAside(Run run, SweepContext around) {
    return !around.decisions(series).counts(run) || olderCommits.isOlder(run);
  }

  void judgeAside(Run run, SweepContext around) {
    SeriesDecisions decisions = around.decisions(series);
    Assessment assessment;
    if (run.validity() != Validity.VALID) {
      assessment = Assessment.unsound(run);
    } else if (RunLabels.isMisdated(run)) {
      assessment =
          Assessment.noBaseline(
              "the run's time is implausible, so it has no place among the others");
    } else {
      acceptBefore(run.time(), around);
      List<Run> runs = decisions.isExcluded(run) ? List.of(run) : proposals.with(run);
      SpeedWatch.OnTrial speed = onTrial(runs, around);
      assessment =
          watches.trial(
              speed,
              SweepTimeline.detect(Map.of(series, speed)).getOrDefault(speed.tracks(), List.of()));
      if (decisions.counts(run)) {
        if (speed.slow() == null) {
          episodes.change(
              step -> OlderCommits.narrowed(step, run, speed.tracks().latest().offset()));
        }
        assessment =
            assessment.remarking(
                "Its commit is older than the branch's latest, so it moves no level.");
      }
    }
    tell(new JudgedRun(run, assessment, false, null), around);
  }

  /** Makes ready to judge a proposed change's valid runs, which are in benchmark order. */
  SpeedWatch.OnTrial onTrial(List<Run> runs, SweepContext around) {
    BuildNodes placement = BuildNodes.ofTrial(series, runs, around);
    // Runs on a slow node say nothing of the change, once it has run on any other.
    List<Run> fair = runs.stream().filter(run -> placement.slowFor(run) == null).toList();
    return watches.onTrial(Proposals.observations(fair.isEmpty() ? runs : fair), placement);
  }

  private void tell(JudgedRun entry, SweepContext around) {
    waiving.add(entry, around.decisions(series), waived -> told(waived, around));
  }

  private void told(JudgedRun entry, SweepContext around) {
    reporting.judged(entry.run(), entry.assessment().ruling());
    around.judged(series, entry);
  }

  /** After the last run. */
  void finish(SweepContext around) {
    acceptBefore(Instant.MAX, around);
    endNodeLossesBefore(Instant.MAX, around);
    waiving.release(Instant.MAX, around.decisions(series), waived -> told(waived, around));
  }

  // One that finds no loss waits: judging again can put a confirmation off until after it.
  private void acceptBefore(Instant time, SweepContext around) {
    for (SeriesDecisions.Acceptance one : around.decisions(series).acceptances()) {
      if (one.through().isBefore(time)
          && !applied.contains(one)
          && episodes.accept(one::names, this::lowerBar)) {
        applied.add(one);
        lastCompared = List.of();
      }
    }
  }

  private List<Breach> lowerBar(Predicate<Breach> accepted) {
    watches.accept(accepted);
    nodes.accept(accepted);
    return breachesWith(watches.limitBreaches());
  }

  private List<Breach> breachesWith(List<Breach> ofLimits) {
    return Stream.of(ofLimits, watches.confirmedBreaches(), nodes.breaches())
        .flatMap(Collection::stream)
        .toList();
  }

  /** Before its first sound build: continues a series that another tool measured. */
  void continueFrom(ToolBridge bridge, Run lastGood) {
    this.bridge = bridge;
    episodes.add(
        new RunOutcome(SlimRuns.of(lastGood), 0, Ruling.PASS, lastGood.time(), null, null),
        List.of());
  }

  @Nullable ToolBridge bridge() {
    return bridge;
  }

  /** Forgets the episodes that have ended, and returns them. */
  List<Episode> settle() {
    List<Episode> ended = episodes.removeClosed();
    ended.forEach(episode -> settledThrough = episode.alarms().get(0).run().time());
    return ended;
  }

  /** The time of the run that confirmed the last episode that has been forgotten. */
  Instant settledThrough() {
    return settledThrough;
  }

  /** Oldest first; only the last can be open. */
  public List<Episode> episodes() {
    return episodes.all();
  }

  /** Those of the latest counted run that had any, unless the bar has been lowered since. */
  List<Comparison> lastCompared() {
    return lastCompared;
  }

  /** Whether the latest counted run itself shows a loss. */
  boolean latestShowsLoss() {
    return latestShowsLoss;
  }

  public Series series() {
    return series;
  }

  Watches watches() {
    return watches;
  }

  Cadence reporting() {
    return reporting;
  }
}
