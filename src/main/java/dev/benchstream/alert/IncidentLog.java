package dev.benchstream.alert;

import dev.benchstream.alert.message.AlertEvent;
import dev.benchstream.alert.message.IncidentReport;
import dev.benchstream.analyze.problem.ProblemReport;
import dev.benchstream.schemas.problem.Delivery.Place;
import dev.benchstream.schemas.problem.Incident;
import dev.benchstream.schemas.problem.Loss;
import dev.benchstream.schemas.problem.Problem;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What has happened to incidents, problems and silences so far. Calls may block. */
public interface IncidentLog {
  /** A subject's events that are not quiet or that end it, in order. There may be others too. */
  List<AlertEvent> milestones(String subject);

  /** A subject's last event before this offset. */
  Optional<AlertEvent> lastBefore(String subject, long position);

  /** The last event before this place of all that was open there. There may be others too. */
  List<AlertEvent> openAt(Place place);

  IncidentReport report(Incident incident);

  /** Empty if the log has none of its losses. */
  Optional<ProblemReport> report(Problem problem);

  List<Loss> lossesOf(Problem problem);

  /** A series' fields with its team, and the labels of one of its runs. */
  Map<String, String> routingFields(Map<String, String> series, String run);
}
