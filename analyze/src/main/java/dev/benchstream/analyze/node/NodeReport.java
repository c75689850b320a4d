package dev.benchstream.analyze.node;

import dev.benchstream.analyze.detect.Gauges;
import dev.benchstream.analyze.detect.Robust;
import dev.benchstream.schemas.text.Word;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A node as people are shown it. Percentages are of throughput against the pool's average node, so
 * a slow node's are below zero.
 *
 * @param offsetPercent its present offset; null until enough jobs have shown it
 * @param usualPercent the same while nothing is wrong with it
 * @param problem the active one that is blamed on it
 * @param history its latest jobs, oldest first
 */
public record NodeReport(
    String cluster,
    String node,
    State state,
    @Nullable Double offsetPercent,
    @Nullable Double usualPercent,
    @Nullable Instant slowSince,
    int jobs,
    Instant lastTime,
    @Nullable String problem,
    List<Point> history) {
  private static final int MOST_JOBS = 120;

  /** How a node stands. */
  public enum State implements Word {
    SLOW,
    WELL,
    /** Too few sweeps have run both on it and elsewhere. */
    UNKNOWN,
    /** It has had no job for a long time. */
    GONE,
    RETIRED
  }

  /**
   * One job, named by its first run.
   *
   * @param percent what it showed; null if its sweep ran on no other node around then
   */
  public record Point(
      Instant time,
      String run,
      @Nullable String model,
      @Nullable Double percent,
      @Nullable Double offsetPercent) {}

  /** {@code latest} is the time of the cluster's last run. */
  public static NodeReport of(
      String cluster, Node node, Instant latest, boolean retired, @Nullable String problem) {
    Double offset = offsetOf(node, node.latest());
    State running = node.isSlow() ? State.SLOW : offset == null ? State.UNKNOWN : State.WELL;
    return new NodeReport(
        cluster,
        node.name(),
        retired ? State.RETIRED : node.isGoneAt(latest) ? State.GONE : running,
        offset,
        node.known() ? percent(node.usual().cost()) : null,
        SlowNodes.Slow.of(node).map(SlowNodes.Slow::since).orElse(null),
        node.jobs().size(),
        node.latest().job().end(),
        problem,
        Robust.last(MOST_JOBS, node.jobs()).stream()
            .map(
                then -> {
                  Visit first = then.job().first();
                  return new Point(
                      first.time(),
                      first.run(),
                      first.series().identity().get("model"),
                      percent(then.loss()),
                      offsetOf(node, then));
                })
            .toList());
  }

  private static @Nullable Double offsetOf(Node node, Node.Showing then) {
    return node.known() || then.moved() ? percent(then.offset()) : null;
  }

  private static @Nullable Double percent(double cost) {
    return Double.isNaN(cost) ? null : Math.rint(100 * Gauges.PACE.changePercent(cost)) / 100 + 0.0;
  }
}
