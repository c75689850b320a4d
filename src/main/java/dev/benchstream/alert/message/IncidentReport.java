package dev.benchstream.alert.message;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.benchstream.analyze.clue.Symptoms;
import dev.benchstream.analyze.link.Link;
import dev.benchstream.schemas.problem.Incident;
import dev.benchstream.schemas.problem.ProblemEvent;
import dev.benchstream.schemas.text.Json;
import dev.benchstream.schemas.verdict.Difference;
import java.net.URI;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An incident with all that a message says of it.
 *
 * @param movedWith other series' incidents that began with it
 * @param problems those that it is in, that of its opening first
 * @param waiver in words, the one that covers it
 */
public record IncidentReport(
    Incident incident,
    List<Incident> movedWith,
    List<String> problems,
    @Nullable String waiver,
    Symptoms symptoms,
    List<Link> links) {
  private static final int MOST_MOVED_WITH = 25;

  public Announcement announcement(ProblemEvent.Type change, boolean wasWaived, URI dashboard) {
    return new Announcement(
        news(change, wasWaived),
        placeOf(incident),
        (incident.state().active() ? "" : "was: ") + incident.summary(),
        details(),
        Link.brief(links),
        incident.fields(),
        problems.stream().findFirst().orElse(null),
        Urls.ofIncident(dashboard, incident.id()),
        data());
  }

  private String news(ProblemEvent.Type change, boolean wasWaived) {
    return switch (incident.state()) {
      case OPEN, ACKNOWLEDGED ->
          change == ProblemEvent.Type.UPDATED
              ? "Regression worsened"
              : wasWaived && waiver == null ? "Regression, no longer waived" : "Regression";
      case RESOLVED -> "Resolved";
      case ACCEPTED -> "Accepted as the new level";
      case SUPERSEDED -> "Withdrawn after judging again";
    };
  }

  private List<String> details() {
    List<String> lines = new ArrayList<>();
    if (incident.lastGood() != null) {
      lines.add("Last good: " + describe(incident.lastGood()));
    }
    lines.add("First bad: " + describe(incident.firstBad()));
    if (!incident.state().active() && incident.closedBy() != null) {
      lines.add("Good again: " + describe(incident.closedBy()));
    }
    if (!incident.changes().isEmpty()) {
      lines.add(
          "What changed: "
              + Clipping.some(incident.changes().stream().map(Difference::toString).toList()));
    }
    if (incident.state().active()) {
      lines.addAll(symptoms.lines(Clipping.MOST_SYMPTOMS));
    }
    if (waiver != null) {
      lines.add("Covered by " + waiver);
    }
    lines.add("Shape: " + incident.shape().word());
    if (!movedWith.isEmpty()) {
      lines.add(
          "Moved with it: "
              + Clipping.some(movedWith.stream().map(IncidentReport::placeOf).toList()));
    }
    return lines;
  }

  private ObjectNode data() {
    ObjectNode data = Json.tree(incident);
    data.setAll(Json.tree(symptoms));
    data.putPOJO("links", links);
    problems.forEach(data.putArray("problems")::add);
    ArrayNode others = data.putArray("moved_with");
    movedWith.stream()
        .limit(MOST_MOVED_WITH)
        .forEach(
            other ->
                others
                    .addObject()
                    .put("id", other.id())
                    .put("series", other.series())
                    .put("series_name", other.seriesName())
                    .put("cluster", other.cluster()));
    return data;
  }

  private static String placeOf(Incident incident) {
    return incident.seriesName() + " on " + incident.cluster();
  }

  private static String describe(Incident.RunRef run) {
    String name = run.commit() == null ? "run " + run.run() : "commit " + run.commit();
    return name + " at " + run.time().truncatedTo(ChronoUnit.SECONDS);
  }
}
