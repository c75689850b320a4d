package dev.benchstream.analyze.node;

import static dev.benchstream.analyze.detect.Tuning.WEIGHTS;

import dev.benchstream.analyze.detect.Offset;
import dev.benchstream.analyze.detect.Robust;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What judging needs of a fitted {@link Pool}. It holds no jobs, so one can be remembered for every
 * day of a long history.
 *
 * @param spread how much the offsets differ
 */
public record NodeOffsets(Map<String, OfNode> nodes, double spread) implements Offset.Hindsight {
  /**
   * One node.
   *
   * @param since when its first job began
   * @param expected the offset that a further job should find, if the node is known and well
   * @param latestLosses those of its last few jobs that showed any
   */
  record OfNode(
      Instant since,
      List<Spell> spells,
      double usual,
      double latest,
      @Nullable Offset expected,
      SlowNodes.@Nullable Slow slow,
      List<Double> latestLosses) {}

  /** Jobs in a row that found the same offset, or nothing, and when the last of them ended. */
  record Spell(Instant end, @Nullable Offset offset) {}

  static NodeOffsets of(Pool pool) {
    Map<String, OfNode> nodes = new HashMap<>();
    pool.nodes().forEach((name, node) -> nodes.put(name, of(node, pool.noise())));
    return new NodeOffsets(Map.copyOf(nodes), pool.spread());
  }

  private static OfNode of(Node node, double noise) {
    List<Double> losses =
        node.jobs().stream().map(Node.Showing::loss).filter(loss -> !loss.isNaN()).toList();
    return new OfNode(
        node.jobs().get(0).job().first().time(),
        spells(node),
        node.usual().cost(),
        node.latest().offset(),
        expected(node, noise),
        SlowNodes.Slow.of(node).orElse(null),
        List.copyOf(Robust.last(WEIGHTS.promptBuilds(), losses)));
  }

  private static List<Spell> spells(Node node) {
    List<Spell> spells = new ArrayList<>();
    for (Node.Showing job : node.jobs()) {
      // The build had its part in the fit, so no doubt is left in its deviation.
      Offset offset = node.known() || job.moved() ? new Offset(job.offset(), 0) : null;
      if (!spells.isEmpty() && Objects.equals(spells.get(spells.size() - 1).offset, offset)) {
        spells.remove(spells.size() - 1);
      }
      spells.add(new Spell(job.job().end(), offset));
    }
    return List.copyOf(spells);
  }

  private static @Nullable Offset expected(Node node, double noise) {
    if (!node.known() && (!node.latest().moved() || node.isSlow())) {
      return null;
    }
    return new Offset(
        node.isSlow() ? node.usual().cost() : node.latest().offset(),
        // The noise was learned from builds that the fit has explained too well, by as much.
        node.known() ? 2 * node.usual().variance() : noise * noise);
  }

  @Override
  public @Nullable Offset of(String name, Instant time) {
    OfNode node = nodes.get(name);
    if (node == null || time.isBefore(node.since)) {
      return null;
    }
    for (Spell spell : node.spells) {
      if (!spell.end.isBefore(time)) {
        return spell.offset;
      }
    }
    return null;
  }

  /** The offset that a further job should find, if the node is known and well. */
  public Optional<Offset> expected(String name) {
    return Optional.ofNullable(nodes.get(name)).map(OfNode::expected);
  }

  /** For a node of which nothing is known. */
  public Offset unknown() {
    return new Offset(0, spread * spread);
  }

  /** Those that are slow, by name. */
  public Map<String, SlowNodes.Slow> slow() {
    Map<String, SlowNodes.Slow> slow = new HashMap<>();
    nodes.forEach((name, node) -> slow.compute(name, (same, none) -> node.slow));
    return slow;
  }

  /** In parts of a few hundred bytes. */
  int size() {
    return nodes.values().stream().mapToInt(node -> node.spells.size()).sum();
  }
}
