package dev.benchstream.analyze.node;

import static dev.benchstream.analyze.detect.Tuning.NODES;
import static dev.benchstream.analyze.detect.Tuning.WEIGHTS;

import dev.benchstream.analyze.detect.Robust;
import java.io.Serializable;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds the jobs that ran on a node which stays slow, from all that was known when they ended. */
public record SlowNodes(Pools pools, String cluster, Visits fleet) {
  /**
   * A node that has become slow.
   *
   * @param usual with {@code offset}, its offset before and since
   */
  public record Slow(String node, double usual, double offset, Instant since)
      implements Serializable {
    /** Empty unless the node is slow now. */
    public static Optional<Slow> of(Node node) {
      return node.slowJobs().stream()
          .findFirst()
          .map(
              first ->
                  new Slow(
                      node.name(),
                      node.usual().cost(),
                      node.latest().offset(),
                      first.first().time()));
    }

    public double loss() {
      return offset - usual;
    }

    /** Whether an offset is nearer to this one than to the usual. */
    public boolean explains(double other) {
      return other > (usual + offset) / 2;
    }
  }

  /**
   * What a job found.
   *
   * @param previous when the node's last job before it ended
   * @param back the node seemed to have left the pool since then
   */
  public record Found(Slow slow, Instant previous, boolean back) {}

  public NodeOffsets before(Instant time) {
    return pools.before(cluster, time, fleet);
  }

  /** From every run up to this time, or for {@link Instant#MAX} from all. Empty if it has left. */
  public Optional<Node> asOf(String node, Instant time) {
    Instant until =
        time.equals(Instant.MAX) ? fleet.lastVisit(cluster).orElse(Instant.EPOCH) : time;
    return Optional.ofNullable(pools.asOf(cluster, until, fleet).nodes().get(node))
        .filter(known -> !known.isGoneAt(until));
  }

  /** By node, for the jobs of a sweep's build, which ran between these times. */
  public Map<String, Found> in(String sweep, Instant start, Instant end) {
    Map<String, Found> found = new HashMap<>();
    NodeOffsets yesterday = pools.before(cluster, end, fleet);
    Pool now = null;
    for (NodeJob job : pools.jobsOf(cluster, sweep, end, fleet)) {
      if (job.end().isBefore(start) || !looksSlow(job, yesterday, end)) {
        continue;
      }
      now = now != null ? now : pools.asOf(cluster, end, fleet);
      Optional.ofNullable(now.nodes().get(job.node()))
          .flatMap(node -> found(node, job, start))
          .ifPresent(slow -> found.put(job.node(), slow));
    }
    return found;
  }

  /** Whether the node's job that ended at this time was found to be slow then. */
  public boolean wasSlow(String node, Instant end) {
    return Optional.ofNullable(pools.asOf(cluster, end, fleet).nodes().get(node)).stream()
        .map(known -> known.latest().job())
        .anyMatch(job -> in(job.first().sweep(), job.first().time(), end).containsKey(node));
  }

  // Fitting again for each job would be dear, and most are plainly well.
  private boolean looksSlow(NodeJob job, NodeOffsets pool, Instant until) {
    NodeOffsets.OfNode node = pool.nodes().get(job.node());
    if (node != null && node.slow() != null) {
      return true;
    }
    double usual = node == null ? 0 : node.usual();
    if (!(roughLoss(job, pool) - usual > NODES.leastSlow() / 2)) {
      return false;
    }
    List<Double> losses =
        Stream.concat(
                Stream.ofNullable(node).flatMap(known -> known.latestLosses().stream()),
                pools.jobsOf(cluster, until, fleet).stream()
                    .filter(today -> today.node().equals(job.node()))
                    .sorted(NodeJob.BY_TIME)
                    .map(today -> roughLoss(today, pool)))
            .filter(loss -> !loss.isNaN())
            .toList();
    return IntStream.rangeClosed(2, WEIGHTS.promptBuilds())
        .anyMatch(jobs -> Robust.median(Robust.last(jobs, losses)) - usual > NODES.worthFitting());
  }

  private static double roughLoss(NodeJob job, NodeOffsets pool) {
    return Robust.median(
        job.contrasts().stream()
            .mapToDouble(
                other ->
                    other.loss()
                        + Optional.ofNullable(pool.nodes().get(other.node()))
                            .map(NodeOffsets.OfNode::latest)
                            .orElse(0.0))
            .toArray());
  }

  private static Optional<Found> found(Node node, NodeJob job, Instant start) {
    List<Node.Showing> earlier =
        node.jobs().stream().filter(one -> one.job().end().isBefore(start)).toList();
    Node before = new Node(node.name(), node.usual(), node.known(), earlier);
    return Slow.of(node)
        .filter(slow -> !earlier.isEmpty())
        .filter(
            slow ->
                node.jobs().stream()
                    .anyMatch(
                        own ->
                            own.job().id().equals(job.id())
                                && node.isSlow(own)
                                && (Double.isNaN(own.loss()) || slow.explains(own.loss()))))
        .map(slow -> new Found(slow, before.latest().job().end(), before.isGoneAt(start)));
  }
}
