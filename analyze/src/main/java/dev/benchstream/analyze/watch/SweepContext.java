package dev.benchstream.analyze.watch;

import dev.benchstream.analyze.decision.SeriesDecisions;
import dev.benchstream.analyze.detect.Gauges;
import dev.benchstream.analyze.detect.Peers;
import dev.benchstream.analyze.history.Fleet;
import dev.benchstream.analyze.loss.JudgedRun;
import dev.benchstream.analyze.node.Node;
import dev.benchstream.analyze.node.Pools;
import dev.benchstream.analyze.node.SlowNodes;
import dev.benchstream.analyze.node.Visits;
import dev.benchstream.analyze.policy.Policy;
import dev.benchstream.analyze.policy.Rules;
import dev.benchstream.analyze.series.Build;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.verdict.Series;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** What one pass over a sweep reads and tells. None of it is kept in a checkpoint. */
public final class SweepContext {
  private final Policy policy;
  private final Fleet fleet;
  private final Visits visits;
  private final Pools pools;
  private final Listener listener;
  private final UnaryOperator<Run> memory;
  private final Map<String, SeriesDecisions> decisions = new HashMap<>();
  private final Map<Rules, Gauges> gauges = new HashMap<>();
  private final Map<Map.Entry<String, Instant>, Optional<Node>> nodes = new HashMap<>();

  /** Hears of each run once, not always in order. */
  public interface Listener {
    void hear(Series series, JudgedRun judged, boolean excluded);
  }

  /** {@code memory} gives what is to be remembered of a run. */
  public SweepContext(
      Policy policy,
      Fleet fleet,
      Visits visits,
      Pools pools,
      Listener listener,
      UnaryOperator<Run> memory) {
    this.policy = policy;
    this.fleet = fleet;
    this.visits = visits;
    this.pools = pools;
    this.listener = listener;
    this.memory = memory;
  }

  public SeriesDecisions decisions(Series series) {
    return decisions.computeIfAbsent(
        series.id(), id -> new SeriesDecisions(series, fleet.decisionsOn(series)));
  }

  public Watches newWatches(Series series) {
    Rules rules = policy.rulesFor(series);
    return new Watches(
        series,
        rules,
        gauges.computeIfAbsent(rules, Gauges::new),
        decisions(series).pinned(series, fleet),
        decisions(series).pinTolerancePercent());
  }

  public Run remembered(Run run) {
    return memory.apply(run);
  }

  public Peers peersOf(Build build) {
    return new Witnesses(build, build.runs().keySet().iterator().next(), fleet, this);
  }

  SlowNodes nodesOf(Series series) {
    return new SlowNodes(pools, series.cluster(), visits);
  }

  /** Empty if it has left its pool. All of a sweep's series ask the same, one after the other. */
  Optional<Node> nodeAsOf(Series series, String node, Instant time) {
    nodes.keySet().removeIf(asked -> !asked.getValue().equals(time));
    return nodes.computeIfAbsent(Map.entry(node, time), same -> nodesOf(series).asOf(node, time));
  }

  public void judged(Series series, JudgedRun judged) {
    listener.hear(series, judged, decisions(series).isExcluded(judged.run()));
  }
}
