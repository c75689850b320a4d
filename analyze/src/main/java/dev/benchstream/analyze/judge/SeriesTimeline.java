package dev.benchstream.analyze.judge;

import static java.util.Objects.requireNonNull;

import dev.benchstream.analyze.incident.Episode;
import dev.benchstream.analyze.incident.Episodes;
import dev.benchstream.analyze.internal.sweep.Sighting;
import dev.benchstream.schemas.Comparison;
import dev.benchstream.schemas.Finding;
import dev.benchstream.schemas.Ruling;
import dev.benchstream.schemas.Run;
import dev.benchstream.schemas.Series;
import dev.benchstream.schemas.Validity;
import java.io.Serializable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One series, judged build by build in benchmark order, each build from the earlier ones only. */
final class SeriesTimeline implements Serializable {
  private static final long serialVersionUID = 1;

  private final Series series;
  private final Watches watches;
  private final Episodes episodes = new Episodes();
  private final Waiving waiving = new Waiving();
  private final Reporting reporting = new Reporting();
  private final Proposals proposals = new Proposals();
  private final OlderCommits olderCommits = new OlderCommits();
  private @Nullable ToolBridge bridge;
  private Instant acceptedBefore = Instant.MIN;
  private @Nullable Instant unusedAcceptance;
  private Instant settledThrough = Instant.MIN;
  private long builds;
  private boolean latestShowsLoss;

  /** A build's runs, screened; and those that speed has a say in, by the watch of their lengths. */
  record Turn(List<Watches.Screened> runs, Map<SpeedWatch, Observation> observations) {}

  /** What speed and the pin make of an observation. */
  private record Concluded(SpeedWatch.Outcome speed, List<Comparison> pinned) {}

  SeriesTimeline(Series series, Watches watches) {
    this.series = series;
    this.watches = watches;
  }

  Turn begin(List<Run> repeats, Surroundings around) {
    builds++;
    acceptBefore(repeats.get(0).time(), around);
    reporting.build(repeats.get(0).time());
    List<Watches.Screened> runs =
        repeats.stream().map(run -> watches.screen(run, around.remembered(run))).toList();
    Map<SpeedWatch, Observation> observations = new LinkedHashMap<>();
    for (Watches.Screened run : runs) {
      if (run.speed() != null) {
        observations
            .computeIfAbsent(run.speed(), speed -> new Observation(run.stub(), new ArrayList<>()))
            .repeats()
            .add(run.run());
      }
    }
    return new Turn(runs, observations);
  }

  /** Ends a turn, given what was weighed of it and what others make of that. */
  void conclude(
      Turn turn,
      Map<SpeedWatch, SpeedWatch.Weighed> weighed,
      Map<SpeedWatch, Pooled> pooled,
      Surroundings around) {
    Map<SpeedWatch, Concluded> concluded = new HashMap<>();
    for (Watches.Screened run : turn.runs) {
      SpeedWatch speed = run.speed();
      if (speed == null) {
        record(run, requireNonNull(run.settled()), run.run().time(), null, around);
        continue;
      }
      SpeedWatch.Weighed own = requireNonNull(weighed.get(speed));
      Concluded found =
          concluded.computeIfAbsent(
              speed,
              unused -> {
                SpeedWatch.Outcome outcome = speed.conclude(own, pooled.get(speed));
                return new Concluded(outcome, watches.pinned(own.observation(), outcome));
              });
      Pooled others = found.speed.pooled();
      record(
          run,
          assess(run, own, found),
          others == null ? own.observation().last().time() : others.known(),
          found.speed.recovery(),
          around);
    }
  }

  private Assessment assess(Watches.Screened run, SpeedWatch.Weighed own, Concluded found) {
    List<Comparison> limits = Stream.concat(run.limits().stream(), found.pinned.stream()).toList();
    Assessment assessment =
        watches.assess(List.of(run.run()), limits, found.speed, own.watch().builds() - 1);
    int repeats = own.observation().repeats().size();
    if (repeats > 1) {
      assessment =
          assessment.remarking(
              "On speed, a build's repeats count as one run: the median of these " + repeats + ".");
    }
    return bridge == null ? assessment : bridge.explain(assessment);
  }

  private void record(
      Watches.Screened run,
      Assessment assessment,
      Instant known,
      @Nullable Run recovery,
      Surroundings around) {
    episodes.add(
        new Sighting(run.stub(), builds, assessment.ruling(), known, recovery),
        Stream.concat(run.breaches().stream(), watches.confirmedBreaches().stream()).toList());
    latestShowsLoss =
        assessment.ruling() == Ruling.REGRESSION
            || run.run().findings().stream().anyMatch(f -> f.code().equals(Finding.ALL_FAILED));
    Episode open = episodes.open();
    if (open == null) {
      tell(new Timeline.Entry(run.run(), assessment, true, List.of()), around);
      return;
    }
    // Judging again can put off the confirmation of a loss until after it was accepted.
    if (unusedAcceptance != null && !open.firstBad().time().isAfter(unusedAcceptance)) {
      accept(unusedAcceptance);
    }
    Assessment remarked =
        assessment.ruling() == Ruling.PASS
            ? assessment.remarking("The incident stays open until further runs confirm that.")
            : assessment;
    tell(new Timeline.Entry(run.run(), remarked, true, open.latest().comparisons()), around);
  }

  /** Whether the run is judged apart: it moves no level and opens no incident. */
  boolean setsAside(Run run, Surroundings around) {
    return !around.decisions(series).counts(run) || olderCommits.isOlder(run);
  }

  void judgeAside(Run run, Surroundings around) {
    Decisions decisions = around.decisions(series);
    Assessment assessment;
    if (run.validity() != Validity.VALID) {
      assessment = Assessment.unsound(run);
    } else if (Decisions.isMisdated(run)) {
      assessment =
          Assessment.noBaseline(
              "the run's time is implausible, so it has no place among the others");
    } else {
      acceptBefore(run.time(), around);
      List<Run> runs = decisions.isExcluded(run) ? List.of(run) : proposals.with(run);
      assessment = watches.trial(Proposals.observations(runs), 0, null);
      if (decisions.counts(run)) {
        episodes.narrow(step -> OlderCommits.narrowed(step, run));
        assessment =
            assessment.remarking(
                "Its commit is older than the branch's latest, so it moves no level.");
      }
    }
    tell(new Timeline.Entry(run, assessment, false, List.of()), around);
  }

  private void tell(Timeline.Entry entry, Surroundings around) {
    waiving.add(entry, around.decisions(series), waived -> told(waived, around));
  }

  private void told(Timeline.Entry entry, Surroundings around) {
    reporting.judged(entry.run(), entry.assessment().ruling());
    around.judged(series, entry);
  }

  /** After the last run. */
  void finish(Surroundings around) {
    acceptBefore(Instant.MAX, around);
    waiving.release(Instant.MAX, around.decisions(series), waived -> told(waived, around));
  }

  private void acceptBefore(Instant time, Surroundings around) {
    around.decisions(series).acceptedThrough().stream()
        .filter(through -> !through.isBefore(acceptedBefore) && through.isBefore(time))
        .sorted()
        .forEachOrdered(this::accept);
    acceptedBefore = time.isAfter(acceptedBefore) ? time : acceptedBefore;
  }

  private void accept(Instant through) {
    unusedAcceptance = episodes.open() == null ? through : null;
    watches.accept();
    episodes.accept();
  }

  /** Before its first sound build: continues a series that another tool measured. */
  void continueFrom(ToolBridge bridge, Run lastGood) {
    this.bridge = bridge;
    episodes.add(
        new Sighting(Stubs.of(lastGood), 0, Ruling.PASS, lastGood.time(), null), List.of());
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
  List<Episode> episodes() {
    return episodes.all();
  }

  /** Whether the latest counted run itself shows a loss. */
  boolean latestShowsLoss() {
    return latestShowsLoss;
  }

  Series series() {
    return series;
  }

  Watches watches() {
    return watches;
  }

  Reporting reporting() {
    return reporting;
  }
}
