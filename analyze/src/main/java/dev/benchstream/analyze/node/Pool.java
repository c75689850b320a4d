package dev.benchstream.analyze.node;

import dev.benchstream.analyze.detect.Offset;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A cluster's nodes, as its jobs up to some time show them.
 *
 * @param spread how much their offsets differ
 * @param noise how much jobs on one node differ
 */
public record Pool(Map<String, Node> nodes, double spread, double noise)
    implements Offset.Hindsight {

  @Override
  public @Nullable Offset of(String name, Instant time) {
    Node node = nodes.get(name);
    if (node == null || time.isBefore(node.jobs().get(0).job().first().time())) {
      return null;
    }
    List<Node.Showing> jobs = node.jobs();
    // The first that had not ended before. Every reading of every series asks this in each build.
    int first = 0;
    for (int end = jobs.size(); first < end; ) {
      int middle = (first + end) >>> 1;
      if (jobs.get(middle).job().end().isBefore(time)) {
        first = middle + 1;
      } else {
        end = middle;
      }
    }
    // The build had its part in the fit, so no doubt is left in its deviation.
    return first < jobs.size() && (node.known() || jobs.get(first).moved())
        ? new Offset(jobs.get(first).offset(), 0)
        : null;
  }

  /** The offset that a further job should find, if the node is known and well. */
  public Optional<Offset> expected(String name) {
    return Optional.ofNullable(nodes.get(name))
        .filter(node -> node.known() || (node.latest().moved() && !node.isSlow()))
        .map(
            node ->
                new Offset(
                    node.isSlow() ? node.usual().cost() : node.latest().offset(),
                    // The noise was learned from builds that the fit has explained too well, by as
                    // much.
                    node.known() ? 2 * node.usual().variance() : noise * noise));
  }

  /** For a node of which nothing is known. */
  public Offset unknown() {
    return new Offset(0, spread * spread);
  }
}
