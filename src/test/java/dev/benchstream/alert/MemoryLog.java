package dev.benchstream.alert;

import dev.benchstream.alert.message.AlertEvent;
import dev.benchstream.alert.message.EventKind;
import dev.benchstream.alert.message.IncidentReport;
import dev.benchstream.analyze.clue.Symptoms;
import dev.benchstream.analyze.link.Link;
import dev.benchstream.analyze.problem.ProblemReport;
import dev.benchstream.schemas.problem.Delivery.Place;
import dev.benchstream.schemas.problem.Delivery.Standing;
import dev.benchstream.schemas.problem.Incident;
import dev.benchstream.schemas.problem.IncidentEvent;
import dev.benchstream.schemas.problem.Loss;
import dev.benchstream.schemas.problem.Problem;
import dev.benchstream.schemas.problem.ProblemEvent;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** An incident log in a list. Each incident is also a problem, whose id has "p-" before it. */
public final class MemoryLog implements IncidentLog {
  private final List<AlertEvent> events = new ArrayList<>();
  private final IdentityHashMap<Problem, ProblemReport> reports = new IdentityHashMap<>();
  List<Link> links = List.of();

  synchronized void add(IncidentEvent... added) {
    for (IncidentEvent event : added) {
      long position = end().incidents();
      AlertEvent own = new AlertEvent.OfIncident(position, event);
      boolean waives =
          own.standing() == Standing.WAIVED
              && lastBefore(own.subject(), position)
                  .filter(last -> last.standing() != Standing.WAIVED)
                  .isPresent();
      ProblemReport report = TestIncident.problemOf(event.incident(), links);
      reports.put(report.problem(), report);
      events.add(own);
      events.add(
          new AlertEvent.OfProblem(
              position,
              new ProblemEvent(
                  "p-" + event.id(),
                  waives ? ProblemEvent.Type.WAIVED : own.change(),
                  own.quiet() && !waives,
                  event.time(),
                  report.problem())));
    }
  }

  synchronized Place end() {
    return new Place(events.size() / 2, events.size() / 2);
  }

  synchronized List<AlertEvent> from(Place place) {
    return events.stream().filter(event -> !event.isBefore(place)).toList();
  }

  @Override
  public synchronized List<AlertEvent> milestones(String subject) {
    return events.stream().filter(event -> event.subject().equals(subject)).toList();
  }

  @Override
  public Optional<AlertEvent> lastBefore(String subject, long position) {
    return milestones(subject).stream()
        .filter(event -> event.position() < position)
        .reduce((earlier, later) -> later);
  }

  @Override
  public synchronized List<AlertEvent> openAt(Place place) {
    Map<String, AlertEvent> last = new LinkedHashMap<>();
    events.stream()
        .filter(event -> event.isBefore(place))
        .forEach(event -> last.put(event.subject(), event));
    return List.copyOf(last.values());
  }

  @Override
  public IncidentReport report(Incident incident) {
    List<Incident> movedWith =
        openAt(end()).stream()
            .filter(event -> event.kind() == EventKind.INCIDENT)
            .map(event -> ((AlertEvent.OfIncident) event).event().incident())
            .filter(other -> !other.id().equals(incident.id()) && incident.beganWith(other))
            .toList();
    return new IncidentReport(
        incident,
        movedWith,
        List.of("p-" + incident.id()),
        incident.waiver(),
        Symptoms.NONE,
        links);
  }

  @Override
  public synchronized Optional<ProblemReport> report(Problem problem) {
    return Optional.ofNullable(reports.get(problem));
  }

  @Override
  public List<Loss> lossesOf(Problem problem) {
    return report(problem).orElseThrow().members();
  }

  @Override
  public Map<String, String> routingFields(Map<String, String> series, String run) {
    return series;
  }
}
