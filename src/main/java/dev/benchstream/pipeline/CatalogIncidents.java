package dev.benchstream.pipeline;

import dev.benchstream.alert.IncidentLog;
import dev.benchstream.catalog.Catalog;
import dev.benchstream.catalog.internal.ReaderPool;
import dev.benchstream.schemas.Incident;
import dev.benchstream.schemas.IncidentEvent;
import java.util.List;

/** What alert channels ask about incidents, answered from the catalog. */
public record CatalogIncidents(Catalog catalog) implements IncidentLog {
  @Override
  public List<IncidentEvent> eventsOf(String incidentId) {
    return catalog.read(ReaderPool.NOTIFY, snapshot -> snapshot.incidents().eventsOf(incidentId));
  }

  @Override
  public List<Incident> active() {
    return catalog.read(ReaderPool.NOTIFY, snapshot -> snapshot.incidents().active());
  }

  @Override
  public List<Incident> movedWith(Incident incident) {
    return catalog.read(ReaderPool.NOTIFY, snapshot -> snapshot.incidents().movedWith(incident));
  }
}
