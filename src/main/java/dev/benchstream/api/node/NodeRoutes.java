package dev.benchstream.api.node;

import dev.benchstream.access.Grant;
import dev.benchstream.analyze.node.NodeReport;
import dev.benchstream.analyze.node.Pools;
import dev.benchstream.catalog.Catalog;
import dev.benchstream.catalog.Snapshot;
import dev.benchstream.http.Call;
import dev.benchstream.http.Reply;
import dev.benchstream.http.Route;
import dev.benchstream.limit.Page;
import dev.benchstream.schemas.decision.Decision;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Each pool's nodes, with their offsets over time. */
public final class NodeRoutes {
  /** Each is fitted afresh, so a page holds few. */
  private static final int CLUSTERS_A_PAGE = 10;

  private final Catalog catalog;

  public NodeRoutes(Catalog catalog) {
    this.catalog = catalog;
  }

  public List<Route> routes() {
    return List.of(
        Route.get(
            "/api/v1/nodes",
            Grant.Need.READ,
            call -> catalog.read(snapshot -> list(call, snapshot))));
  }

  private static Reply list(Call call, Snapshot snapshot) {
    call.allowing("cluster", "cursor", "limit");
    Page.Request page =
        new Page.Request(Math.min(CLUSTERS_A_PAGE, call.page().limit()), call.query("cursor"));
    String cluster = call.query("cluster");
    Page<String> pools =
        cluster != null ? new Page<>(List.of(cluster), null) : snapshot.sweeps().pools(page);
    return Reply.page(
        "nodes",
        new Page<>(
            pools.items().stream().flatMap(name -> nodesOf(name, snapshot).stream()).toList(),
            pools.next()));
  }

  /** The slow ones first. */
  private static List<NodeReport> nodesOf(String cluster, Snapshot snapshot) {
    Instant latest = snapshot.sweeps().lastVisit(cluster).orElse(null);
    if (latest == null) {
      return List.of();
    }
    Map<String, String> problems = snapshot.problems().ofNodes(cluster);
    Map<Decision.Action, Instant> decided = new HashMap<>();
    Decision.standing(snapshot.decisions().all())
        .forEach(one -> decided.put(one.action(), one.time()));
    return new Pools()
        .asOf(cluster, latest, snapshot.sweeps()).nodes().values().stream()
            .map(
                node ->
                    NodeReport.of(
                        cluster,
                        node,
                        latest,
                        decided
                            .getOrDefault(
                                new Decision.RetireNode(cluster, node.name()), Instant.MIN)
                            .isAfter(node.latest().job().end()),
                        problems.get(node.name())))
            .sorted(Comparator.comparing(NodeReport::state).thenComparing(NodeReport::node))
            .toList();
  }
}
