package dev.benchstream.alert;

import dev.benchstream.analyze.internal.link.Link;
import dev.benchstream.analyze.internal.symptom.Symptoms;
import dev.benchstream.schemas.Difference;
import dev.benchstream.schemas.Incident;
import dev.benchstream.schemas.IncidentEvent;
import java.net.URI;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An event that someone is to be told of, with its context and its wording as plain text.
 *
 * @param since when the incident was first announced
 * @param link the incident's page
 * @param links those to commits, the CI job and a ticket
 * @param problems those that it is in, that of its opening first; none if it was told by itself
 * @param waiver in words, the one that covers it
 * @param wasWaived a waiver covered it until this event
 */
record Notice(
    IncidentEvent event,
    Instant since,
    List<Incident> movedWith,
    URI link,
    List<String> problems,
    @Nullable String waiver,
    boolean wasWaived,
    Symptoms symptoms,
    List<Link> links) {

  Incident incident() {
    return event.incident();
  }

  boolean closes() {
    return event.type() == IncidentEvent.Type.RESOLVED;
  }

  /** For the log. */
  String subject() {
    return "incident " + incident().id() + " " + event.type().word();
  }

  /** What happened, in a word or two. */
  String news() {
    if (!closes()) {
      if (event.type() == IncidentEvent.Type.WORSENED) {
        return "Regression worsened";
      }
      return wasWaived && waiver == null ? "Regression, no longer waived" : "Regression";
    }
    return switch (incident().state()) {
      case ACCEPTED -> "Accepted as the new level";
      case SUPERSEDED -> "Withdrawn after judging again";
      case RESOLVED, OPEN, ACKNOWLEDGED -> "Resolved";
    };
  }

  String place() {
    return placeOf(incident());
  }

  String summary() {
    return Lines.bounded(closes() ? "was: " + incident().summary() : incident().summary());
  }

  /** One line, of fewer than 1,000 characters. */
  String headline() {
    return news() + ": " + place() + ": " + summary();
  }

  /** The lines that lead a person to the cause. */
  List<String> details() {
    Incident incident = incident();
    List<String> lines = new ArrayList<>();
    if (incident.lastGood() != null) {
      lines.add("Last good: " + describe(incident.lastGood()));
    }
    lines.add("First bad: " + describe(incident.firstBad()));
    if (closes() && incident.closedBy() != null) {
      lines.add("Good again: " + describe(incident.closedBy()));
    }
    if (!incident.changes().isEmpty()) {
      lines.add(
          "What changed: "
              + Lines.some(incident.changes().stream().map(Difference::toString).toList()));
    }
    if (!closes()) {
      lines.addAll(symptoms.lines(Lines.MOST_SYMPTOMS));
    }
    if (waiver != null) {
      lines.add("Covered by " + waiver);
    }
    lines.add("Shape: " + incident.shape().word());
    if (!movedWith.isEmpty()) {
      lines.add("Moved with it: " + Lines.some(movedWith.stream().map(Notice::placeOf).toList()));
    }
    Link.brief(links).forEach(one -> lines.add(one.line()));
    return lines.stream().map(Lines::bounded).toList();
  }

  /** The same notice, silent about incidents that the message lists anyway. */
  Notice apartFrom(Set<String> incidentIds) {
    return new Notice(
        event,
        since,
        movedWith.stream().filter(other -> !incidentIds.contains(other.id())).toList(),
        link,
        problems,
        waiver,
        wasWaived,
        symptoms,
        links);
  }

  private static String placeOf(Incident incident) {
    return Lines.bounded(incident.seriesName() + " on " + incident.cluster());
  }

  private static String describe(Incident.RunRef run) {
    String name = run.commit() == null ? "run " + run.run() : "commit " + run.commit();
    return name + " at " + run.time().truncatedTo(ChronoUnit.SECONDS);
  }
}
