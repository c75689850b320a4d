package dev.benchstream.analyze.loss;

import dev.benchstream.schemas.problem.Incident;
import dev.benchstream.schemas.problem.IncidentEvent;
import dev.benchstream.schemas.run.Ids;
import dev.benchstream.schemas.run.Run;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What has been published about one incident. Of its updates, only the last is needed. */
final class IncidentHistory {
  private final String id;
  private final List<IncidentEvent> events = new ArrayList<>();

  IncidentHistory(String id) {
    this.id = id;
  }

  /** One for each incident, oldest first. An event that was delivered twice counts once. */
  static List<IncidentHistory> of(List<IncidentEvent> log) {
    Map<String, IncidentHistory> byId = new LinkedHashMap<>();
    Set<String> seen = new HashSet<>();
    for (IncidentEvent event : log) {
      if (seen.add(event.id())) {
        byId.computeIfAbsent(event.incident().id(), IncidentHistory::new).add(event);
      }
    }
    return List.copyOf(byId.values());
  }

  String id() {
    return id;
  }

  void add(IncidentEvent event) {
    events.add(event);
  }

  boolean isEmpty() {
    return events.isEmpty();
  }

  Incident latest() {
    return events.get(events.size() - 1).incident();
  }

  /** Whether it was opened and has not been closed since. */
  boolean isOpen() {
    return !isEmpty()
        && sinceOpening().stream().noneMatch(event -> event.type() == IncidentEvent.Type.RESOLVED);
  }

  /** Whether people were told of it since it last opened. */
  boolean wasAnnounced() {
    return sinceOpening().stream()
        .anyMatch(event -> !event.quiet() && event.type() != IncidentEvent.Type.UPDATED);
  }

  /** Whether something was kept back for a rerun, and people have been told nothing since. */
  boolean owesNews() {
    return isOpen()
        && sinceOpening().stream()
            .filter(event -> event.held() || !event.quiet())
            .reduce((earlier, later) -> later)
            .filter(IncidentEvent::held)
            .isPresent();
  }

  private List<IncidentEvent> sinceOpening() {
    int opening = events.size() - 1;
    while (opening > 0 && events.get(opening).type() != IncidentEvent.Type.OPENED) {
      opening--;
    }
    return events.subList(opening, events.size());
  }

  long worsenings() {
    return events.stream().filter(event -> event.type() == IncidentEvent.Type.WORSENED).count();
  }

  boolean has(String eventId) {
    return events.stream().anyMatch(event -> event.id().equals(eventId));
  }

  /** The same for as long as nothing more is stored, so that a repeated attempt repeats its ids. */
  String nextEventId(IncidentEvent.Type type) {
    return Ids.of("event", id, type.word(), isEmpty() ? "0" : events.get(events.size() - 1).id());
  }

  String worseningId(Run confirmedBy) {
    return Ids.of("worsening", id, confirmedBy.id());
  }
}
