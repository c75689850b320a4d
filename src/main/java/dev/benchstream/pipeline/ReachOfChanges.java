package dev.benchstream.pipeline;

import dev.benchstream.analyze.series.Sweeps;
import dev.benchstream.catalog.DecisionIndex;
import dev.benchstream.catalog.RunChanges;
import dev.benchstream.catalog.SweepQueries;
import dev.benchstream.schemas.avro.Topic;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.BinaryOperator;

/**
 * What new runs and decisions bear on.
 *
 * @param sweeps from when each must be judged again
 * @param clusters from when each one's nodes must be learned again
 */
record ReachOfChanges(Map<String, Instant> sweeps, Map<String, Instant> clusters) {
  static ReachOfChanges since(Map<Topic, Long> positions, SweepQueries catalog) {
    RunChanges runs = catalog.runChanges();
    List<RunChanges.Changed> changed = new ArrayList<>(runs.since(positions));
    Map<String, Instant> sweeps = new HashMap<>();
    BiConsumer<String, Instant> reach =
        (sweep, from) -> sweeps.merge(sweep, from, BinaryOperator.minBy(Comparator.naturalOrder()));
    for (String decision : catalog.decidedSince(positions.getOrDefault(Topic.DECISIONS, 0L))) {
      DecisionIndex.Reach own = catalog.decisions().reachOf(decision);
      own.series().forEach(series -> reach.accept(Sweeps.idOf(series), own.from()));
      catalog.decisions().excludedBy(decision).map(runs::of).ifPresent(changed::addAll);
    }
    RunChanges.earliest(changed, RunChanges.Changed::sweep).forEach(reach);
    runs.dependents(changed).forEach(reach);
    return new ReachOfChanges(sweeps, RunChanges.earliest(changed, RunChanges.Changed::cluster));
  }
}
