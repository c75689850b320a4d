package dev.benchstream.api;

import dev.benchstream.access.Grant;
import dev.benchstream.analyze.compare.Gate;
import dev.benchstream.catalog.Catalog;
import dev.benchstream.catalog.Snapshot;
import dev.benchstream.catalog.StoredRun;
import dev.benchstream.http.Call;
import dev.benchstream.http.Reply;
import dev.benchstream.http.Route;
import dev.benchstream.schemas.Decision;
import dev.benchstream.schemas.Run;
import dev.benchstream.schemas.Series;
import java.time.Clock;
import java.util.List;

/** Judges runs against the stored history, and stores nothing. */
final class GateRoutes {
  private static final int MOST_BYTES = 8 << 20;

  private final Catalog catalog;
  private final Clock clock;

  GateRoutes(Catalog catalog, Clock clock) {
    this.catalog = catalog;
    this.clock = clock;
  }

  List<Route> routes() {
    return List.of(Route.post("/api/v1/gate", Grant.Need.READ, MOST_BYTES, this::judge));
  }

  private Reply judge(Call call, byte[] body) {
    call.allowing();
    GateRequest request = GateRequest.parse(body);
    Gate.Target target = new Gate.Target(request.branch(), request.base());
    return Reply.json(
        catalog.read(
            snapshot ->
                new Gate(snapshot.policy(), new Stored(snapshot))
                    .judge(request.runs(), target, clock.instant())));
  }

  private record Stored(Snapshot snapshot) implements Gate.Archive {
    @Override
    public List<Run> runsOf(Series series) {
      return snapshot.runs().ofSeries(series.id()).stream().map(StoredRun::run).toList();
    }

    @Override
    public List<Series> relativesOf(Series series) {
      return snapshot.series().relativesOf(series);
    }

    @Override
    public List<Decision> decisions() {
      return snapshot.decisionsOnPresentRuns();
    }
  }
}
