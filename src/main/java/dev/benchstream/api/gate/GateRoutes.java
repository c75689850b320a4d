package dev.benchstream.api.gate;

import dev.benchstream.access.Grant;
import dev.benchstream.analyze.compare.ComparisonReport;
import dev.benchstream.analyze.gate.Gate;
import dev.benchstream.analyze.link.Links;
import dev.benchstream.analyze.node.Visit;
import dev.benchstream.catalog.Catalog;
import dev.benchstream.catalog.ReaderPool;
import dev.benchstream.catalog.Snapshot;
import dev.benchstream.http.Call;
import dev.benchstream.http.Lane;
import dev.benchstream.http.Reply;
import dev.benchstream.http.Route;
import dev.benchstream.schemas.decision.Decision;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.verdict.Series;
import dev.benchstream.schemas.verdict.SeriesStatus;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Judges runs against the stored history, and stores nothing. */
public final class GateRoutes {
  private static final int MOST_BYTES = 8 << 20;

  private final Catalog catalog;
  private final Clock clock;
  private final Links links;

  public GateRoutes(Catalog catalog, Clock clock, Links links) {
    this.links = links;
    this.catalog = catalog;
    this.clock = clock;
  }

  public List<Route> routes() {
    return List.of(Route.post("/api/v1/gate", Grant.Need.READ, Lane.SLOW, MOST_BYTES, this::judge));
  }

  private Reply judge(Call call, byte[] body) {
    call.allowing();
    GateRequest request = GateRequest.parse(body);
    return Reply.json(judge(request.runs(), new Gate.Target(request.branch(), request.base())));
  }

  ComparisonReport judge(List<Run> runs, Gate.Target target) {
    return catalog
        .read(
            ReaderPool.SLOW,
            snapshot ->
                new Gate(snapshot.policy(), new Stored(snapshot))
                    .judge(runs, target, clock.instant()))
        .linked(links, runs);
  }

  private record Stored(Snapshot snapshot) implements Gate.Archive {

    @Override
    public List<Series> relativesOf(Series series) {
      return snapshot.series().relativesOf(series);
    }

    @Override
    public List<Visit> visits(String cluster, Instant from, Instant to) {
      return snapshot.sweeps().visits(cluster, from, to);
    }

    @Override
    public Optional<Instant> lastVisit(String cluster) {
      return snapshot.sweeps().lastVisit(cluster);
    }

    // The gate reads too few runs to see that an acceptance long ago gave a pin up.
    @Override
    public List<Decision> decisionsOn(Series series) {
      SeriesStatus status = snapshot.sweeps().statusOf(series);
      boolean unpinned = status != null && !status.pinned();
      return snapshot.sweeps().decisions().applyingTo(series).stream()
          .filter(decision -> !(unpinned && decision.action() instanceof Decision.Pin))
          .toList();
    }

    @Override
    public List<Run> latestOf(Series series, Instant until, int limit) {
      return snapshot.sweeps().runsUntil(series, until, limit);
    }

    @Override
    public List<Run> runsOfCommit(Series series, String commit) {
      return snapshot.sweeps().runsOfCommit(series, commit);
    }

    @Override
    public List<Run> pinnedRunsOf(Series series) {
      List<String> ids =
          Decision.standing(decisionsOn(series)).stream()
              .flatMap(
                  decision ->
                      decision.action() instanceof Decision.Pin pin
                          ? pin.runs().stream()
                          : Stream.empty())
              .toList();
      return snapshot.sweeps().runsNamed(series, ids);
    }
  }
}
