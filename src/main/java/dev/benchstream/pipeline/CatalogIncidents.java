package dev.benchstream.pipeline;

import dev.benchstream.alert.IncidentLog;
import dev.benchstream.alert.message.AlertEvent;
import dev.benchstream.alert.message.IncidentReport;
import dev.benchstream.analyze.link.Links;
import dev.benchstream.analyze.problem.ProblemReport;
import dev.benchstream.catalog.Catalog;
import dev.benchstream.catalog.CatalogChange;
import dev.benchstream.catalog.ReaderPool;
import dev.benchstream.catalog.Snapshot;
import dev.benchstream.schemas.problem.Delivery;
import dev.benchstream.schemas.problem.Incident;
import dev.benchstream.schemas.problem.Loss;
import dev.benchstream.schemas.problem.Problem;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** What alert channels ask about incidents, answered from the catalog. */
public record CatalogIncidents(Catalog catalog, Links links) implements IncidentLog {
  static AlertEvent event(CatalogChange change) {
    if (change instanceof CatalogChange.IncidentChanged changed) {
      return new AlertEvent.OfIncident(changed.position(), changed.event());
    }
    CatalogChange.Announced announced = (CatalogChange.Announced) change;
    return new AlertEvent.OfProblem(announced.position(), announced.problemEvent());
  }

  @Override
  public List<AlertEvent> milestones(String subject) {
    return events(snapshot -> snapshot.deliveries().milestones(subject));
  }

  @Override
  public Optional<AlertEvent> lastBefore(String subject, long position) {
    return read(snapshot -> snapshot.deliveries().lastBefore(subject, position))
        .map(CatalogIncidents::event);
  }

  @Override
  public List<AlertEvent> openAt(Delivery.Place place) {
    return events(snapshot -> snapshot.deliveries().openAt(place));
  }

  @Override
  public IncidentReport report(Incident incident) {
    String waiver = incident.waiver();
    return read(
        snapshot ->
            new IncidentReport(
                incident,
                snapshot.incidents().movedWith(incident),
                snapshot.problems().ofIncident(incident.id()),
                waiver == null ? null : snapshot.problems().waiver(waiver).orElse("a waiver"),
                snapshot.leads().symptoms(incident),
                snapshot.leads().links(incident, links)));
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
  public Map<String, String> routingFields(Map<String, String> series, String run) {
    return read(snapshot -> snapshot.owners().routingFields(series, run));
  }

  private List<AlertEvent> events(Function<Snapshot, List<CatalogChange>> question) {
    return read(question).stream().map(CatalogIncidents::event).toList();
  }

  private <T> T read(Function<Snapshot, T> questions) {
    return catalog.read(ReaderPool.NOTIFY, questions);
  }
}
