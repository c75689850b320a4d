package dev.benchstream.pipeline;

import dev.benchstream.alert.IncidentLog;
import dev.benchstream.analyze.internal.link.Link;
import dev.benchstream.analyze.internal.link.Links;
import dev.benchstream.analyze.internal.problem.ProblemHistory;
import dev.benchstream.analyze.internal.problem.ProblemReport;
import dev.benchstream.analyze.internal.symptom.Symptoms;
import dev.benchstream.catalog.Catalog;
import dev.benchstream.catalog.Snapshot;
import dev.benchstream.catalog.internal.ReaderPool;
import dev.benchstream.schemas.Incident;
import dev.benchstream.schemas.IncidentEvent;
import dev.benchstream.schemas.internal.Bulletin;
import dev.benchstream.schemas.internal.Loss;
import dev.benchstream.schemas.internal.Problem;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** What alert channels ask about incidents, answered from the catalog. */
public record CatalogIncidents(Catalog catalog, Links links) implements IncidentLog {
  public CatalogIncidents(Catalog catalog) {
    this(catalog, Links.NONE);
  }

  @Override
  public List<IncidentEvent> eventsOf(String incidentId) {
    return read(snapshot -> snapshot.incidents().eventsOf(incidentId));
  }

  @Override
  public List<Incident> active() {
    return read(snapshot -> snapshot.incidents().active());
  }

  @Override
  public List<Incident> movedWith(Incident incident) {
    return read(snapshot -> snapshot.incidents().movedWith(incident));
  }

  @Override
  public boolean isGrouped(IncidentEvent event) {
    return read(snapshot -> snapshot.incidents().isGrouped(event));
  }

  @Override
  public List<String> problemsOf(String incidentId) {
    return read(snapshot -> snapshot.problems().ofIncident(incidentId));
  }

  @Override
  public Optional<String> waiver(String id) {
    return read(snapshot -> snapshot.problems().waiver(id));
  }

  @Override
  public Symptoms symptomsOf(Incident incident) {
    return read(snapshot -> snapshot.leads().symptoms(incident));
  }

  @Override
  public List<Link> linksOf(Incident incident) {
    return read(snapshot -> snapshot.leads().links(incident, links));
  }

  @Override
  public Optional<ProblemReport> report(Problem problem) {
    return read(snapshot -> snapshot.problems().report(problem, links));
  }

  @Override
  public List<Loss> lossesOf(Problem problem) {
    return read(snapshot -> snapshot.problems().losses(problem.losses()));
  }

  @Override
  public Optional<ProblemHistory> historyBefore(Bulletin bulletin) {
    return read(snapshot -> snapshot.problems().historyBefore(bulletin));
  }

  @Override
  public List<Bulletin> silences() {
    return read(snapshot -> snapshot.reminders().silences());
  }

  private <T> T read(Function<Snapshot, T> questions) {
    return catalog.read(ReaderPool.NOTIFY, questions);
  }
}
