package dev.benchstream.alert;

import static java.util.Objects.requireNonNull;

import dev.benchstream.alert.internal.EventKind;
import dev.benchstream.schemas.Incident;
import dev.benchstream.schemas.IncidentEvent;
import dev.benchstream.schemas.Selector;
import java.net.URI;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Decides which events a channel is told of. In doubt, it prefers a needless message to a lost one.
 */
final class Triage {
  private final Selector match;
  private final List<EventKind> wanted;
  private final boolean acknowledgements;
  private final IncidentLog log;
  private final URI dashboard;

  Triage(
      Selector match,
      List<EventKind> wanted,
      boolean acknowledgements,
      IncidentLog log,
      URI dashboard) {
    this.match = match;
    this.wanted = wanted;
    this.acknowledgements = acknowledgements;
    this.log = log;
    this.dashboard = dashboard;
  }

  /**
   * The batch's events that are worth telling, in order.
   *
   * @param unsentSince events of the batch that were first published from then on have not been
   *     sent yet; earlier ones may have been, by an owner that died before it recorded its progress
   */
  List<Notice> notices(List<IncidentEvent> batch, Instant unsentSince) {
    Map<String, IncidentEvent> routed = new LinkedHashMap<>();
    batch.stream()
        .filter(event -> match.matches(event.incident().fields()))
        .forEach(event -> routed.putIfAbsent(event.id(), event));
    Map<String, Episode> episodes = episodesByEventId(routed.values());
    Predicate<IncidentEvent> inBatch = event -> routed.containsKey(event.id());
    Predicate<IncidentEvent> unsent = inBatch.and(event -> !event.time().isBefore(unsentSince));
    List<Notice> notices = new ArrayList<>();
    for (IncidentEvent event : routed.values()) {
      Episode episode = requireNonNull(episodes.get(event.id()));
      boolean withdrawn =
          episode.last().incident().state() == Incident.State.SUPERSEDED
              && inBatch.test(episode.last());
      boolean tell =
          switch (event.type()) {
            case OPENED, WORSENED -> !event.quiet() && !withdrawn;
            case RESOLVED ->
                withdrawn
                    ? mayBeKnown(episode, unsent)
                    : !event.quiet() || mayBeKnown(episode, any -> false);
            case UPDATED ->
                acknowledgements
                    && !withdrawn
                    && (acknowledges(event, episode.before(event.id()))
                        || waives(event, episode.before(event.id())));
          };
      if (tell && isWanted(event, episode)) {
        notices.add(notice(event, episode));
      }
    }
    return notices;
  }

  // A channel for people hears of problems instead, but still ends what it was told one by one.
  private boolean isWanted(IncidentEvent event, Episode episode) {
    if (wanted.contains(EventKind.INCIDENT)) {
      return true;
    }
    List<IncidentEvent> openings =
        Episode.announces(event) || episode.announcements().isEmpty()
            ? List.of(event)
            : episode.announcements();
    return wanted.contains(EventKind.PROBLEM) && !openings.stream().allMatch(log::isGrouped);
  }

  /** The active incidents that were announced by the given time and are not waived now. */
  List<Notice> stillOpen(Instant announcedBy) {
    List<Notice> notices = new ArrayList<>();
    for (Incident incident : log.active()) {
      if (incident.waiver() == null && match.matches(incident.fields())) {
        Episode.split(log.eventsOf(incident.id())).stream()
            .filter(
                episode ->
                    episode.last().incident().state().active() && isWanted(episode.last(), episode))
            .filter(
                episode ->
                    episode.announcedAt().filter(time -> !time.isAfter(announcedBy)).isPresent())
            .forEach(episode -> notices.add(notice(episode.last(), episode)));
      }
    }
    return notices;
  }

  // The log's copy of an event wins over the batch's: it bears the time of the first publication.
  private Map<String, Episode> episodesByEventId(Collection<IncidentEvent> events) {
    Map<String, List<IncidentEvent>> byIncident =
        events.stream().collect(Collectors.groupingBy(event -> event.incident().id()));
    Map<String, Episode> episodes = new HashMap<>();
    byIncident.forEach(
        (incident, own) -> {
          Map<String, IncidentEvent> history = new LinkedHashMap<>();
          Stream.concat(log.eventsOf(incident).stream(), own.stream())
              .forEach(event -> history.putIfAbsent(event.id(), event));
          for (Episode episode : Episode.split(history.values())) {
            episode.events().forEach(event -> episodes.put(event.id(), episode));
          }
        });
    return episodes;
  }

  private static boolean mayBeKnown(Episode episode, Predicate<IncidentEvent> neverSent) {
    return !episode.whole() || !episode.announcements().stream().allMatch(neverSent);
  }

  private static boolean acknowledges(IncidentEvent event, Episode earlier) {
    return event.incident().state() == Incident.State.ACKNOWLEDGED
        && earlier.announcedAt().isPresent()
        && earlier.last().incident().state() != Incident.State.ACKNOWLEDGED;
  }

  private static boolean waives(IncidentEvent event, Episode earlier) {
    return event.incident().waiver() != null
        && earlier.announcedAt().isPresent()
        && earlier.last().incident().waiver() == null;
  }

  private Notice notice(IncidentEvent event, Episode episode) {
    Incident incident = event.incident();
    Episode earlier = episode.before(event.id());
    boolean grouped = episode.announcements().stream().limit(1).allMatch(log::isGrouped);
    return new Notice(
        event,
        episode.announcedAt().orElse(event.time()),
        log.movedWith(incident),
        Urls.ofIncident(dashboard, incident.id()),
        grouped ? log.problemsOf(incident.id()) : List.of(),
        incident.waiver() == null ? null : log.waiver(incident.waiver()).orElse("a waiver"),
        !earlier.events().isEmpty() && earlier.last().incident().waiver() != null,
        log.symptomsOf(incident),
        log.linksOf(incident));
  }
}
