package dev.benchstream.analyze.judge;

import dev.benchstream.analyze.decision.SeriesDecisions;
import dev.benchstream.analyze.history.Fleet;
import dev.benchstream.analyze.loss.Assessment;
import dev.benchstream.analyze.loss.Episode;
import dev.benchstream.analyze.loss.Hold;
import dev.benchstream.analyze.loss.IncidentLedger;
import dev.benchstream.analyze.loss.JudgedRun;
import dev.benchstream.analyze.loss.LossStep;
import dev.benchstream.analyze.loss.Reconciled;
import dev.benchstream.analyze.node.Pools;
import dev.benchstream.analyze.node.Visits;
import dev.benchstream.analyze.policy.Policy;
import dev.benchstream.analyze.series.RunLabels;
import dev.benchstream.analyze.watch.SlimRuns;
import dev.benchstream.analyze.watch.SweepContext;
import dev.benchstream.schemas.problem.Incident;
import dev.benchstream.schemas.problem.IncidentEvent;
import dev.benchstream.schemas.problem.Loss;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.verdict.Series;
import dev.benchstream.schemas.verdict.SeriesStatus;
import dev.benchstream.schemas.verdict.Verdict;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Judges a sweep, and says what differs from what is published. */
public final class Judge {
  private static final int MOST_VERDICTS = 5000;

  private final Policy policy;
  private final String fingerprint;
  private final Pools pools;

  /** {@code pools} must forget whatever changes in the fleet. */
  public Judge(Policy policy, Pools pools) {
    this.policy = policy;
    this.pools = pools;
    fingerprint = policy.fingerprint();
  }

  /** {@code from} must be null if a run or decision that it rests on has changed since. */
  public Rejudged rejudge(
      String sweep,
      Fleet fleet,
      Published published,
      Hold.Source holds,
      @Nullable Checkpoint from,
      Instant now) {
    return rejudge(sweep, fleet, published, holds, from, MOST_VERDICTS, now);
  }

  Rejudged rejudge(
      String sweep,
      Fleet fleet,
      Published published,
      Hold.Source holds,
      @Nullable Checkpoint from,
      int mostVerdicts,
      Instant now) {
    Replay replay = new Replay(from);
    ChangedVerdicts verdicts = new ChangedVerdicts(published);
    SweepContext around = new SweepContext(policy, fleet, fleet, pools, verdicts, SlimRuns::of);
    replay.run(sweep, fleet, around, () -> verdicts.closeAt(mostVerdicts));
    published.seriesOf(sweep).forEach(series -> replay.timeline().of(series, around));

    List<Loss> losses = new ArrayList<>();
    List<IncidentEvent> events = new ArrayList<>();
    List<SeriesStatus> statuses = new ArrayList<>();
    List<Instant> expiries = new ArrayList<>();
    for (SeriesTimeline timeline : replay.timeline().series()) {
      Series series = timeline.series();
      SeriesDecisions decisions = around.decisions(series);
      SeriesStatus status = Statuses.of(timeline, decisions, fingerprint);
      SeriesStatus stored = published.statusOf(series);
      List<Episode> episodes =
          replay.episodes(timeline).stream()
              .filter(episode -> !isRefuted(episode, series, holds))
              .map(
                  e ->
                      status.retired() && e.state().active()
                          ? e.endedAs(Incident.State.SUPERSEDED, null)
                          : e)
              .toList();
      boolean samePolicy = stored != null && stored.policy().equals(fingerprint);
      List<IncidentEvent> log = published.eventsOf(series, replay.settledThrough(series));
      Reconciled found =
          IncidentLedger.reconcile(
              series,
              episodes,
              log,
              published.lossesOf(
                  series,
                  log.stream().map(event -> event.incident().id()).collect(Collectors.toSet())),
              new PresentState(timeline, episodes, decisions, published, holds, samePolicy, now),
              now);
      losses.addAll(found.losses());
      events.addAll(found.events());
      if (!status.equals(stored) && !verdicts.closed) {
        statuses.add(status);
      }
      decisions.waiversAt(now).forEach(waiver -> expiries.add(waiver.terms().expires()));
    }
    return new Rejudged(
        losses,
        events,
        verdicts.changed,
        statuses,
        verdicts.closed,
        expiries.isEmpty() ? null : Collections.min(expiries),
        replay.checkpoint(),
        replay.runsRead());
  }

  /** A rerun of a few points speaks for the rest of their job, until those run again themselves. */
  private static boolean isRefuted(Episode episode, Series series, Hold.Source holds) {
    LossStep first = episode.steps().get(0);
    return episode.state().active()
        && episode.steps().size() == 1
        && first.showing().oneJob()
        && holds.of(series, RunLabels.mark(first.firstBad())) == Hold.REFUTED;
  }

  /**
   * Makes ready to judge proposed changes against one sweep.
   *
   * @param history holds enough of the sweep's latest runs to know its present level
   * @param visits those of its whole cluster
   */
  public Trial trial(String sweep, Fleet history, Visits visits, Instant now) {
    SweepContext around =
        new SweepContext(
            policy, history, visits, pools, (series, judged, excluded) -> {}, run -> run);
    SweepTimeline timeline = SweepTimeline.of(sweep, history, around);
    return new Trial() {
      @Override
      public Map<Series, Assessment> of(Map<Series, List<Run>> proposed) {
        return timeline.trial(proposed, around, now);
      }

      @Override
      public List<Episode> episodes(Series series) {
        return timeline.of(series, around).episodes();
      }
    };
  }

  /** A sweep at its present level. */
  public interface Trial {
    /** Judges a proposed change's valid runs, which are in benchmark order. */
    Map<Series, Assessment> of(Map<Series, List<Run>> proposed);

    List<Episode> episodes(Series series);
  }

  /** The verdicts that differ from the published ones, until there are too many. */
  private static final class ChangedVerdicts implements SweepContext.Listener {
    private final Published published;
    private final List<Verdict> changed = new ArrayList<>();
    private boolean closed;

    ChangedVerdicts(Published published) {
      this.published = published;
    }

    @Override
    public void hear(Series series, JudgedRun judged, boolean excluded) {
      if (!closed) {
        Verdict verdict = verdict(series, judged, excluded);
        if (!verdict.equals(published.verdictOf(verdict.run()))) {
          changed.add(verdict);
        }
      }
    }

    boolean closeAt(int most) {
      closed = changed.size() >= most;
      return closed;
    }
  }

  private static Verdict verdict(Series series, JudgedRun entry, boolean excluded) {
    Assessment found = entry.assessment();
    return new Verdict(
        entry.run().id(),
        series.id(),
        found.ruling(),
        found.reason(),
        found.comparisons(),
        found.baseline().stream().map(Run::id).toList(),
        excluded,
        found.waiver());
  }
}
