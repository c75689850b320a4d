package dev.benchstream.alert;

import dev.benchstream.schemas.Incident;
import dev.benchstream.schemas.IncidentEvent;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/** An incident log in a list. */
public final class MemoryLog implements IncidentLog {
  private final List<IncidentEvent> events = new CopyOnWriteArrayList<>();

  /** Appends the events, and returns them as a batch. */
  List<IncidentEvent> add(IncidentEvent... added) {
    events.addAll(List.of(added));
    return List.of(added);
  }

  @Override
  public List<IncidentEvent> eventsOf(String incidentId) {
    return events.stream().filter(event -> event.incident().id().equals(incidentId)).toList();
  }

  @Override
  public List<Incident> active() {
    Map<String, Incident> latest = new LinkedHashMap<>();
    events.forEach(event -> latest.put(event.incident().id(), event.incident()));
    return latest.values().stream().filter(incident -> incident.state().active()).toList();
  }

  @Override
  public List<Incident> movedWith(Incident incident) {
    return active().stream()
        .filter(
            other -> !other.series().equals(incident.series()) && Onsets.shared(incident, other))
        .toList();
  }
}
