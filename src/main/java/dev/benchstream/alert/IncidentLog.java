package dev.benchstream.alert;

import dev.benchstream.analyze.internal.link.Link;
import dev.benchstream.analyze.internal.problem.ProblemHistory;
import dev.benchstream.analyze.internal.problem.ProblemReport;
import dev.benchstream.analyze.internal.symptom.Symptoms;
import dev.benchstream.schemas.Incident;
import dev.benchstream.schemas.IncidentEvent;
import dev.benchstream.schemas.internal.Bulletin;
import dev.benchstream.schemas.internal.Loss;
import dev.benchstream.schemas.internal.Problem;
import java.util.List;
import java.util.Optional;

/**
 * What has happened to incidents and problems so far. Calls may block, and the answers may lag
 * behind a batch.
 */
public interface IncidentLog {
  /** In the order of the log. */
  List<IncidentEvent> eventsOf(String incidentId);

  /** The open and the acknowledged incidents. */
  List<Incident> active();

  /** The incidents of other series for which {@link Onsets#shared} holds. */
  List<Incident> movedWith(Incident incident);

  /** Whether a problem tells of this event, so that a channel for people need not. */
  default boolean isGrouped(IncidentEvent event) {
    return false;
  }

  /** The problems that an incident is in, that of its opening first. */
  default List<String> problemsOf(String incidentId) {
    return List.of();
  }

  /** A waiver in words. */
  default Optional<String> waiver(String id) {
    return Optional.empty();
  }

  default Symptoms symptomsOf(Incident incident) {
    return Symptoms.NONE;
  }

  default List<Link> linksOf(Incident incident) {
    return List.of();
  }

  default Optional<ProblemReport> report(Problem problem) {
    return Optional.empty();
  }

  default List<Loss> lossesOf(Problem problem) {
    return List.of();
  }

  /** Of the bulletin's problem. */
  default Optional<ProblemHistory> historyBefore(Bulletin bulletin) {
    return Optional.empty();
  }

  /** The openings of the silences that have not ended. */
  default List<Bulletin> silences() {
    return List.of();
  }
}
