package dev.benchstream.alert;

import dev.benchstream.schemas.Incident;
import dev.benchstream.schemas.IncidentEvent;
import java.util.List;

/**
 * What has happened to incidents so far. Calls may block, and the answers may lag behind a batch.
 */
public interface IncidentLog {
  /** In the order of the log. */
  List<IncidentEvent> eventsOf(String incidentId);

  /** The open and the acknowledged incidents. */
  List<Incident> active();

  /** The incidents of other series for which {@link Onsets#shared} holds. */
  List<Incident> movedWith(Incident incident);
}
