package dev.benchstream.analyze.loss;

import dev.benchstream.schemas.problem.Incident;
import dev.benchstream.schemas.problem.IncidentEvent;
import dev.benchstream.schemas.problem.Loss;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.verdict.Series;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Works out the events that bring a series' stored incidents in line with the episodes that judging
 * finds. Any prefix of them may be stored before a crash: the next attempt yields the rest.
 */
public final class IncidentLedger {
  private final Series series;
  private final List<IncidentHistory> stored;
  private final Circumstances circumstances;
  private final Instant now;
  private final List<IncidentEvent> events = new ArrayList<>();
  private final Map<String, Loss> storedLosses = new LinkedHashMap<>();
  private final Map<String, Loss> losses = new LinkedHashMap<>();

  private IncidentLedger(
      Series series, List<IncidentEvent> log, Circumstances circumstances, Instant now) {
    this.series = series;
    this.stored = IncidentHistory.of(log);
    this.circumstances = circumstances;
    this.now = now;
  }

  /**
   * The events are in an order in which no two incidents are ever active at once. The losses are
   * those that differ from the stored ones, and are to be published first.
   */
  public static Reconciled reconcile(
      Series series,
      List<Episode> episodes,
      List<IncidentEvent> log,
      List<Loss> storedLosses,
      Circumstances circumstances,
      Instant now) {
    IncidentLedger ledger = new IncidentLedger(series, log, circumstances, now);
    storedLosses.forEach(loss -> ledger.storedLosses.put(loss.id(), loss));
    List<IncidentHistory> histories = IdMatching.of(series, episodes, ledger.stored);
    ledger.stored.stream()
        .filter(history -> !histories.contains(history))
        .forEach(ledger::supersede);
    IntStream.range(0, episodes.size())
        .boxed()
        .sorted(Comparator.comparing(i -> !histories.get(i).isOpen()))
        .forEachOrdered(i -> ledger.update(histories.get(i), episodes.get(i)));
    storedLosses.forEach(
        loss -> ledger.losses.putIfAbsent(loss.id(), loss.in(Incident.State.SUPERSEDED)));
    return new Reconciled(
        List.copyOf(ledger.events),
        ledger.losses.values().stream()
            .filter(loss -> !loss.equals(ledger.storedLosses.get(loss.id())))
            .toList());
  }

  private void supersede(IncidentHistory history) {
    Incident was = history.latest();
    settle(
        history,
        new Incident(
            was.id(),
            was.series(),
            was.seriesName(),
            was.cluster(),
            was.model(),
            was.fields(),
            Incident.State.SUPERSEDED,
            was.summary(),
            was.shape(),
            was.severityPercent(),
            was.comparisons(),
            was.lastGood(),
            was.firstBad(),
            was.confirmedBy(),
            was.closedBy(),
            was.changes(),
            null));
  }

  private void update(IncidentHistory history, Episode episode) {
    boolean active = episode.state().active();
    List<String> ids = IdMatching.ofLosses(history.id(), episode.steps(), storedLosses.values());
    Map<Integer, Handling> handled = new TreeMap<>();
    for (int nth = 0; active && nth < episode.steps().size(); nth++) {
      LossStep step = episode.steps().get(nth);
      if (step.lasts()) {
        handled.put(
            nth,
            circumstances.handling(
                history.id(),
                step,
                wasAcknowledged(history, ids.get(nth), episode.alarms().get(nth).run())));
      }
    }
    Handling whole = Handling.ofAll(List.copyOf(handled.values()));
    Set<Integer> told = new HashSet<>();
    if (history.isEmpty() || (active && !history.isOpen())) {
      String id = history.nextEventId(IncidentEvent.Type.OPENED);
      if (alarm(history, IncidentEvent.Type.OPENED, id, episode, 0, whole)) {
        told.add(0);
      }
    }
    for (int nth = 1; nth < episode.alarms().size() && history.isOpen(); nth++) {
      Run run = episode.alarms().get(nth).run();
      String id = history.worseningId(run);
      // A late run can move a worsening that has been told to a neighbouring run.
      if (!history.has(id) && !(circumstances.wasJudged(run) && history.worsenings() >= nth)) {
        boolean known = history.wasAnnounced();
        if (alarm(history, IncidentEvent.Type.WORSENED, id, episode, nth, whole)) {
          told.addAll(known ? List.of(nth) : List.of(0, nth));
        }
      }
    }
    Incident incident =
        episode.toIncident(
            history.id(),
            series,
            active ? whole.state() : episode.state(),
            episode.telling(),
            whole.waiver());
    boolean held =
        active
            && history.owesNews()
            && episode.lasting().stream().anyMatch(circumstances::awaitsRerun);
    if (active && !held) {
      release(history, episode, incident);
    }
    if (active && !held && incident.waiver() == null && announceAgain(history, episode, incident)) {
      told.addAll(handled.keySet());
    }
    settle(history, incident);
    for (int nth = 0; nth < episode.steps().size(); nth++) {
      Loss before = storedLosses.get(ids.get(nth));
      boolean news = told.contains(nth) || (before != null && before.news());
      LossStep step = episode.steps().get(nth);
      boolean waits = held && step.lasts() && circumstances.awaitsRerun(step);
      Loss loss =
          episode.toLoss(
              ids.get(nth), nth, series, handled.getOrDefault(nth, Handling.NONE), news, waits);
      losses.put(loss.id(), loss);
    }
  }

  /** Tells what was kept back for a rerun, unless it was a worsening that is over or waived. */
  private void release(IncidentHistory history, Episode episode, Incident incident) {
    List<LossStep> steps = episode.steps();
    if (history.owesNews() && !history.wasAnnounced()) {
      emit(history, IncidentEvent.Type.OPENED, false, incident);
    } else if (history.owesNews()
        && incident.waiver() == null
        && steps.size() > 1
        && steps.get(steps.size() - 1).lasts()) {
      emit(history, IncidentEvent.Type.WORSENED, false, incident);
    }
  }

  // Format 1 stored no losses, so there the incident speaks for those that had been found.
  private boolean wasAcknowledged(IncidentHistory history, String loss, Run alarm) {
    Loss before = storedLosses.get(loss);
    return before != null
        ? before.state() == Incident.State.ACKNOWLEDGED
        : !history.isEmpty()
            && history.latest().state() == Incident.State.ACKNOWLEDGED
            && storedLosses.isEmpty()
            && circumstances.wasJudged(alarm);
  }

  /** For an active incident that no waiver covers. Returns whether people are told. */
  private boolean announceAgain(IncidentHistory history, Episode episode, Incident incident) {
    String lapsed = history.latest().waiver();
    if (lapsed != null) {
      // A waiver that still stands has been outgrown; one that ended has changed no figure.
      boolean outgrown = circumstances.isInForce(lapsed);
      boolean quiet = outgrown && circumstances.isPast(episode.latest().run());
      emit(
          history,
          outgrown ? IncidentEvent.Type.WORSENED : IncidentEvent.Type.OPENED,
          quiet,
          incident);
      return !quiet;
    }
    if (!history.wasAnnounced() && isNews(episode.latest().run())) {
      // It began in a backfill or under a new policy, but it is the present's problem now.
      emit(history, IncidentEvent.Type.OPENED, false, incident);
      return true;
    }
    return false;
  }

  private boolean isNews(Run run) {
    return !circumstances.wasJudged(run)
        && !circumstances.isPast(run)
        && circumstances.showsLoss(run);
  }

  /** Returns whether its loss is news. */
  private boolean alarm(
      IncidentHistory history,
      IncidentEvent.Type type,
      String id,
      Episode episode,
      int nth,
      Handling whole) {
    Episode.Moment moment = episode.alarms().get(nth);
    boolean active = episode.state().active();
    String waiver = active ? whole.waiver() : circumstances.waiverOf(moment.run());
    // A late run may reveal an episode that was over before it arrived: nothing is left to do.
    boolean over =
        !active
            && circumstances.wasJudged(
                Objects.requireNonNullElse(episode.closedBy(), episode.latest().run()));
    boolean anotherIsActive =
        stored.stream()
            .anyMatch(other -> !other.id().equals(history.id()) && other.latest().state().active());
    Incident incident =
        episode.toIncident(
            history.id(),
            series,
            !active && anotherIsActive ? episode.state() : whole.state(),
            moment,
            waiver);
    boolean news = !over && !circumstances.isPast(moment.run());
    // A new regression is told even under a waiver, which may have been meant for another.
    boolean waived = waiver != null && type == IncidentEvent.Type.WORSENED;
    LossStep step = episode.steps().get(nth);
    boolean held = news && !waived && active && step.lasts() && circumstances.awaitsRerun(step);
    record(history, new IncidentEvent(id, type, waived || !news || held, held, now, incident));
    return news;
  }

  private void settle(IncidentHistory history, Incident incident) {
    if (history.isOpen() && !incident.state().active()) {
      emit(history, IncidentEvent.Type.RESOLVED, !history.wasAnnounced(), incident);
    } else if (!incident.equals(history.latest())) {
      emit(history, IncidentEvent.Type.UPDATED, true, incident);
    }
  }

  private void emit(
      IncidentHistory history, IncidentEvent.Type type, boolean quiet, Incident incident) {
    record(
        history, new IncidentEvent(history.nextEventId(type), type, quiet, false, now, incident));
  }

  private void record(IncidentHistory history, IncidentEvent event) {
    history.add(event);
    events.add(event);
  }
}
