package dev.benchstream.analyze.incident;

import dev.benchstream.schemas.Incident;
import dev.benchstream.schemas.IncidentEvent;
import dev.benchstream.schemas.Run;
import dev.benchstream.schemas.Series;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * Works out the events that bring a series' stored incidents in line with the episodes that judging
 * finds. Any prefix of them may be stored before a crash: the next attempt yields the rest.
 */
public final class Ledger {
  private final Series series;
  private final List<Dossier> stored;
  private final Circumstances circumstances;
  private final Instant now;
  private final List<IncidentEvent> events = new ArrayList<>();

  private Ledger(Series series, List<IncidentEvent> log, Circumstances circumstances, Instant now) {
    this.series = series;
    this.stored = Dossier.of(log);
    this.circumstances = circumstances;
    this.now = now;
  }

  /** In an order in which no two incidents are ever active at once. */
  public static List<IncidentEvent> reconcile(
      Series series,
      List<Episode> episodes,
      List<IncidentEvent> log,
      Circumstances circumstances,
      Instant now) {
    Ledger ledger = new Ledger(series, log, circumstances, now);
    List<Dossier> dossiers = Matching.of(series, episodes, ledger.stored);
    ledger.stored.stream()
        .filter(dossier -> !dossiers.contains(dossier))
        .forEach(ledger::supersede);
    IntStream.range(0, episodes.size())
        .boxed()
        .sorted(Comparator.comparing(i -> !dossiers.get(i).isOpen()))
        .forEachOrdered(i -> ledger.update(dossiers.get(i), episodes.get(i)));
    return List.copyOf(ledger.events);
  }

  private void supersede(Dossier dossier) {
    Incident was = dossier.latest();
    settle(
        dossier,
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

  private void update(Dossier dossier, Episode episode) {
    boolean active = episode.state().active();
    if (dossier.isEmpty() || (active && !dossier.isOpen())) {
      alarm(
          dossier,
          IncidentEvent.Type.OPENED,
          dossier.nextEventId(IncidentEvent.Type.OPENED),
          episode,
          episode.alarms().get(0));
    }
    for (int nth = 1; nth < episode.alarms().size() && dossier.isOpen(); nth++) {
      Episode.Moment moment = episode.alarms().get(nth);
      String id = dossier.worseningId(moment.run());
      // A late run can move a worsening that has been told to a neighbouring run.
      if (!dossier.has(id)
          && !(circumstances.wasJudged(moment.run()) && dossier.worsenings() >= nth)) {
        alarm(dossier, IncidentEvent.Type.WORSENED, id, episode, moment);
      }
    }
    Incident incident =
        episode.toIncident(
            dossier.id(),
            series,
            active ? activeState(dossier) : episode.state(),
            episode.telling(),
            active ? circumstances.presentWaiver() : null);
    String lapsed = active && incident.waiver() == null ? dossier.latest().waiver() : null;
    if (lapsed != null) {
      boolean quiet =
          circumstances.isInForce(lapsed) && circumstances.isPast(episode.latest().run());
      emit(dossier, IncidentEvent.Type.WORSENED, quiet, incident);
    } else if (active
        && incident.waiver() == null
        && !dossier.wasAnnounced()
        && isNews(episode.latest().run())) {
      // It began in a backfill or under a new policy, but it is the present's problem now.
      emit(dossier, IncidentEvent.Type.OPENED, false, incident);
    }
    settle(dossier, incident);
  }

  private boolean isNews(Run run) {
    return !circumstances.wasJudged(run)
        && !circumstances.isPast(run)
        && circumstances.showsLoss(run);
  }

  private void alarm(
      Dossier dossier, IncidentEvent.Type type, String id, Episode episode, Episode.Moment moment) {
    boolean active = episode.state().active();
    String waiver = active ? circumstances.presentWaiver() : circumstances.waiverOf(moment.run());
    // A late run may reveal an episode that was over before it arrived: nothing is left to do.
    boolean over =
        !active
            && circumstances.wasJudged(
                Objects.requireNonNullElse(episode.closedBy(), episode.latest().run()));
    boolean anotherIsActive =
        stored.stream()
            .anyMatch(other -> !other.id().equals(dossier.id()) && other.latest().state().active());
    Incident incident =
        episode.toIncident(
            dossier.id(),
            series,
            !active && anotherIsActive ? episode.state() : activeState(dossier),
            moment,
            waiver);
    record(
        dossier,
        new IncidentEvent(
            id, type, waiver != null || over || circumstances.isPast(moment.run()), now, incident));
  }

  private Incident.State activeState(Dossier dossier) {
    return circumstances.isAcknowledged(dossier.id())
        ? Incident.State.ACKNOWLEDGED
        : Incident.State.OPEN;
  }

  private void settle(Dossier dossier, Incident incident) {
    if (dossier.isOpen() && !incident.state().active()) {
      emit(dossier, IncidentEvent.Type.RESOLVED, !dossier.wasAnnounced(), incident);
    } else if (!incident.equals(dossier.latest())) {
      emit(dossier, IncidentEvent.Type.UPDATED, true, incident);
    }
  }

  private void emit(Dossier dossier, IncidentEvent.Type type, boolean quiet, Incident incident) {
    record(dossier, new IncidentEvent(dossier.nextEventId(type), type, quiet, now, incident));
  }

  private void record(Dossier dossier, IncidentEvent event) {
    dossier.add(event);
    events.add(event);
  }
}
