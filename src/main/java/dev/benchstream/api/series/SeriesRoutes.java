package dev.benchstream.api.series;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.benchstream.access.Grant;
import dev.benchstream.analyze.link.Links;
import dev.benchstream.analyze.series.Siblings;
import dev.benchstream.api.view.DecisionView;
import dev.benchstream.api.view.HistoryPoint;
import dev.benchstream.catalog.Catalog;
import dev.benchstream.catalog.DecisionReach;
import dev.benchstream.catalog.OnsetFilter;
import dev.benchstream.catalog.RunFilter;
import dev.benchstream.catalog.SeriesQueries;
import dev.benchstream.catalog.Snapshot;
import dev.benchstream.http.Call;
import dev.benchstream.http.HttpError;
import dev.benchstream.http.Reply;
import dev.benchstream.http.Route;
import dev.benchstream.limit.Page;
import dev.benchstream.schemas.problem.Incident;
import dev.benchstream.schemas.verdict.Series;
import dev.benchstream.schemas.verdict.SeriesStatus;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Series, their state and their history. */
public final class SeriesRoutes {
  private static final int MOST_SIBLINGS = 500;
  private static final Page.Request RECENT_INCIDENTS = new Page.Request(200, null);

  private final Catalog catalog;
  private final Clock clock;
  private final Links links;

  /**
   * A series with its state.
   *
   * @param status null until it has been judged
   * @param incident the id of its active incident
   */
  private record View(
      @JsonUnwrapped Series series,
      @com.fasterxml.jackson.annotation.JsonIgnoreProperties({"series", "policy"})
          @Nullable SeriesStatus status,
      boolean missing,
      @Nullable String incident) {}

  private record Detail(
      @JsonUnwrapped View view,
      List<Siblings.Sibling> siblings,
      List<Incident> incidents,
      List<DecisionView> decisions) {}

  public SeriesRoutes(Catalog catalog, Clock clock, Links links) {
    this.links = links;
    this.catalog = catalog;
    this.clock = clock;
  }

  public List<Route> routes() {
    return List.of(
        Route.get(
            "/api/v1/series",
            Grant.Need.READ,
            call -> catalog.read(snapshot -> list(call, snapshot))),
        Route.get(
            "/api/v1/series/{id}",
            Grant.Need.READ,
            call -> catalog.read(snapshot -> detail(call, snapshot))),
        Route.get(
            "/api/v1/series/{id}/history",
            Grant.Need.READ,
            call -> catalog.read(snapshot -> history(call, snapshot))));
  }

  private Reply list(Call call, Snapshot snapshot) {
    call.allowing("cluster", "model", "limit", "cursor");
    Map<String, String> active = snapshot.incidents().activeBySeries();
    return Reply.page(
        "series",
        snapshot
            .series()
            .list(call.query("cluster"), call.query("model"), call.page())
            .map(entry -> view(entry, active)));
  }

  private Reply detail(Call call, Snapshot snapshot) {
    SeriesQueries.Entry entry = find(call, snapshot);
    Series series = entry.series();
    return Reply.json(
        new Detail(
            view(entry, snapshot.incidents().activeBySeries()),
            Siblings.nearest(series, snapshot.series().relativesOf(series), MOST_SIBLINGS),
            snapshot
                .incidents()
                .list(List.of(), null, null, series.id(), OnsetFilter.ANY, RECENT_INCIDENTS)
                .items(),
            DecisionView.of(
                DecisionView.newestFirst(DecisionReach.about(series, snapshot)), snapshot, links)));
  }

  private static Reply history(Call call, Snapshot snapshot) {
    call.allowing("since", "until", "limit", "cursor");
    RunFilter filter =
        new RunFilter(
            null,
            null,
            find(call, snapshot).series().id(),
            List.of(),
            List.of(),
            Map.of(),
            call.time("since"),
            call.time("until"));
    return Reply.page("history", snapshot.runs().list(filter, call.page()).map(HistoryPoint::of));
  }

  private static SeriesQueries.Entry find(Call call, Snapshot snapshot) {
    return snapshot
        .series()
        .get(call.path("id"))
        .orElseThrow(() -> HttpError.notFound("series", call.path("id")));
  }

  private View view(SeriesQueries.Entry entry, Map<String, String> active) {
    return new View(
        entry.series(),
        entry.status(),
        entry.status() != null && entry.status().missingAt(clock.instant()),
        active.get(entry.series().id()));
  }
}
