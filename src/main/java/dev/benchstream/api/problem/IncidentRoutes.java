package dev.benchstream.api.problem;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.benchstream.access.Grant;
import dev.benchstream.analyze.clue.Symptoms;
import dev.benchstream.analyze.link.Link;
import dev.benchstream.analyze.link.Links;
import dev.benchstream.api.view.DecisionView;
import dev.benchstream.catalog.Catalog;
import dev.benchstream.catalog.DecisionReach;
import dev.benchstream.catalog.OnsetFilter;
import dev.benchstream.catalog.Snapshot;
import dev.benchstream.http.Call;
import dev.benchstream.http.HttpError;
import dev.benchstream.http.Reply;
import dev.benchstream.http.Route;
import dev.benchstream.limit.Page;
import dev.benchstream.schemas.decision.Decision;
import dev.benchstream.schemas.problem.Incident;
import dev.benchstream.schemas.problem.IncidentEvent;
import dev.benchstream.schemas.problem.Loss;
import java.time.Instant;
import java.util.List;

/** Incidents, and what surrounds one. */
public final class IncidentRoutes {
  private final Catalog catalog;
  private final Links links;

  private record Step(
      IncidentEvent.Type type, Instant time, Incident.State state, String summary, boolean quiet) {}

  private record Row(@JsonUnwrapped Incident incident, @JsonUnwrapped Symptoms symptoms) {}

  private record Detail(
      @JsonUnwrapped Incident incident,
      @JsonUnwrapped Symptoms symptoms,
      List<Link> links,
      List<Step> events,
      List<Incident> movedWith,
      List<DecisionView> decisions,
      List<String> problems,
      List<Loss> losses) {}

  public IncidentRoutes(Catalog catalog, Links links) {
    this.links = links;
    this.catalog = catalog;
  }

  public List<Route> routes() {
    return List.of(
        Route.get(
            "/api/v1/incidents",
            Grant.Need.READ,
            call -> catalog.read(snapshot -> list(call, snapshot))),
        Route.get(
            "/api/v1/incidents/{id}",
            Grant.Need.READ,
            call -> catalog.read(snapshot -> detail(call.path("id"), snapshot))));
  }

  private static Reply list(Call call, Snapshot snapshot) {
    call.allowing(
        "state", "cluster", "model", "series", "since", "until", "commit", "limit", "cursor");
    Page<Incident> page =
        snapshot
            .incidents()
            .list(
                call.words("state", Incident.State.class),
                call.query("cluster"),
                call.query("model"),
                call.query("series"),
                onset(call),
                call.page());
    return Reply.page(
        "incidents",
        new Page<>(
            page.items().stream().map(one -> new Row(one, snapshot.leads().symptoms(one))).toList(),
            page.next()));
  }

  static OnsetFilter onset(Call call) {
    return new OnsetFilter(call.time("since"), call.time("until"), call.query("commit"));
  }

  private Reply detail(String id, Snapshot snapshot) {
    Incident incident =
        snapshot.incidents().get(id).orElseThrow(() -> HttpError.notFound("incident", id));
    List<Step> steps =
        snapshot.incidents().eventsOf(id).stream()
            .map(
                event ->
                    new Step(
                        event.type(),
                        event.time(),
                        event.incident().state(),
                        event.incident().summary(),
                        event.quiet()))
            .toList();
    List<Decision> decisions =
        snapshot
            .series()
            .get(incident.series())
            .map(entry -> DecisionReach.about(entry.series(), snapshot))
            .orElse(List.of());
    return Reply.json(
        new Detail(
            incident,
            snapshot.leads().symptoms(incident),
            snapshot.leads().links(incident, links),
            steps,
            snapshot.incidents().movedWith(incident),
            DecisionView.of(DecisionView.newestFirst(decisions), snapshot, links),
            snapshot.problems().ofIncident(id),
            snapshot.problems().lossesOfIncident(id)));
  }
}
