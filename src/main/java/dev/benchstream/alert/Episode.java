package dev.benchstream.alert;

import dev.benchstream.schemas.IncidentEvent;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/**
 * An incident's events from an opening to the next closing. A withdrawn incident can open again.
 */
record Episode(List<IncidentEvent> events) {

  /** Cuts one incident's events, in log order, after each closing. */
  static List<Episode> split(Collection<IncidentEvent> history) {
    List<Episode> episodes = new ArrayList<>();
    List<IncidentEvent> current = new ArrayList<>();
    for (IncidentEvent event : history) {
      current.add(event);
      if (event.type() == IncidentEvent.Type.RESOLVED) {
        episodes.add(new Episode(List.copyOf(current)));
        current.clear();
      }
    }
    if (!current.isEmpty()) {
      episodes.add(new Episode(List.copyOf(current)));
    }
    return episodes;
  }

  static boolean announces(IncidentEvent event) {
    return !event.quiet()
        && (event.type() == IncidentEvent.Type.OPENED
            || event.type() == IncidentEvent.Type.WORSENED);
  }

  List<IncidentEvent> announcements() {
    return events.stream().filter(Episode::announces).toList();
  }

  Optional<Instant> announcedAt() {
    return announcements().stream().findFirst().map(IncidentEvent::time);
  }

  /** False if the log has not caught up with the episode's start. */
  boolean whole() {
    return events.stream().anyMatch(event -> event.type() == IncidentEvent.Type.OPENED);
  }

  IncidentEvent last() {
    return events.get(events.size() - 1);
  }

  /** What came before the event with this id. */
  Episode before(String eventId) {
    return new Episode(events.stream().takeWhile(event -> !event.id().equals(eventId)).toList());
  }
}
