package dev.benchstream.analyze.watch;

import static dev.benchstream.analyze.detect.Tuning.NODES;

import dev.benchstream.analyze.detect.Offset;
import dev.benchstream.analyze.detect.Tracks;
import dev.benchstream.analyze.node.NodeOffsets;
import dev.benchstream.analyze.node.SlowNodes;
import dev.benchstream.analyze.series.Build;
import dev.benchstream.analyze.series.RunLabels;
import dev.benchstream.analyze.series.Sweeps;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.verdict.Series;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What is known of the nodes that a build, or a proposed change, ran on.
 *
 * @param slow those that stay slow, and that its jobs show to be so
 * @param newlySlow those of them that no earlier job has shown to be so
 */
public record BuildNodes(
    NodeOffsets pool, Map<String, SlowNodes.Slow> slow, Set<String> newlySlow) {

  static final BuildNodes UNLABELLED =
      new BuildNodes(new NodeOffsets(Map.of(), 0), Map.of(), Set.of());

  public static BuildNodes of(Build build, SweepContext around) {
    if (build.runs().values().stream().allMatch(runs -> RunLabels.node(runs.get(0)) == null)) {
      return UNLABELLED;
    }
    Series any = build.runs().keySet().iterator().next();
    SlowNodes nodes = around.nodesOf(any);
    Map<String, SlowNodes.Slow> slow = new HashMap<>();
    Set<String> newlySlow = new HashSet<>();
    nodes
        .in(Sweeps.idOf(any), build.first().time(), build.latest())
        .forEach(
            (node, found) -> {
              slow.put(node, found.slow());
              if (found.back()
                  || around.decisions(any).retires(node, found.previous(), build.latest())
                  || !nodes.wasSlow(node, found.previous())) {
                newlySlow.add(node);
              }
            });
    return new BuildNodes(nodes.before(build.latest()), slow, newlySlow);
  }

  /**
   * A proposed change's runs teach a pool nothing, so its slow nodes are those of the day before.
   */
  public static BuildNodes ofTrial(Series series, List<Run> runs, SweepContext around) {
    if (runs.stream().allMatch(run -> RunLabels.node(run) == null)) {
      return UNLABELLED;
    }
    NodeOffsets pool = around.nodesOf(series).before(runs.get(runs.size() - 1).time());
    return new BuildNodes(pool, pool.slow(), Set.of());
  }

  /** Null unless the run's node is slow. */
  public SlowNodes.@Nullable Slow slowFor(Run run) {
    String node = RunLabels.node(run);
    return node == null ? null : slow.get(node);
  }

  /** The offset of the run's node, with its slowness. */
  Offset offsetOf(Run run, Tracks series) {
    SlowNodes.Slow found = slowFor(run);
    return found == null
        ? usualOffsetOf(run, series)
        : new Offset(found.offset(), Math.pow(NODES.unevenness() * found.loss(), 2));
  }

  /** The offset of the run's node when it is well. */
  Offset usualOffsetOf(Run run, Tracks series) {
    String node = RunLabels.node(run);
    return node == null
        ? Offset.NONE
        : pool.expected(node).orElseGet(() -> series.offsetOfUnknown(node, pool.unknown()));
  }
}
