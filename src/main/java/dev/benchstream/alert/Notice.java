package dev.benchstream.alert;

import dev.benchstream.schemas.Difference;
import dev.benchstream.schemas.Incident;
import dev.benchstream.schemas.IncidentEvent;
import dev.benchstream.schemas.text.Text;
import java.net.URI;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * An event that someone is to be told of, with its context and its wording as plain text.
 *
 * @param since when the incident was first announced
 * @param link the incident's page
 */
record Notice(IncidentEvent event, Instant since, List<Incident> movedWith, URI link) {
  private static final int MAX_LISTED = 5;
  private static final int MAX_LINE = 400;

  Incident incident() {
    return event.incident();
  }

  boolean closes() {
    return event.type() == IncidentEvent.Type.RESOLVED;
  }

  /** What happened, in a word or two. */
  String news() {
    if (!closes()) {
      return event.type() == IncidentEvent.Type.WORSENED ? "Regression worsened" : "Regression";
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
    return line(closes() ? "was: " + incident().summary() : incident().summary());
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
          "What changed: " + some(incident.changes().stream().map(Difference::toString).toList()));
    }
    lines.add("Shape: " + incident.shape().word());
    if (!movedWith.isEmpty()) {
      lines.add("Moved with it: " + some(movedWith.stream().map(Notice::placeOf).toList()));
    }
    return lines.stream().map(Notice::line).toList();
  }

  /** The same notice, silent about incidents that the message lists anyway. */
  Notice apartFrom(Set<String> incidentIds) {
    return new Notice(
        event,
        since,
        movedWith.stream().filter(other -> !incidentIds.contains(other.id())).toList(),
        link);
  }

  private static String placeOf(Incident incident) {
    return line(incident.seriesName() + " on " + incident.cluster());
  }

  private static String describe(Incident.RunRef run) {
    String name = run.commit() == null ? "run " + run.run() : "commit " + run.commit();
    return name + " at " + run.time().truncatedTo(ChronoUnit.SECONDS);
  }

  private static String some(List<String> items) {
    String shown = items.stream().limit(MAX_LISTED).collect(Collectors.joining("; "));
    return items.size() > MAX_LISTED
        ? shown + "; and " + (items.size() - MAX_LISTED) + " more"
        : shown;
  }

  private static String line(String text) {
    if (text.length() <= MAX_LINE) {
      return Text.printable(text);
    }
    int end = Character.isLowSurrogate(text.charAt(MAX_LINE)) ? MAX_LINE - 1 : MAX_LINE;
    return Text.printable(text.substring(0, end)) + "...";
  }
}
