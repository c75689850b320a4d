package dev.benchstream.analyze.judge;

import dev.benchstream.analyze.detect.Gauges;
import dev.benchstream.analyze.internal.sweep.Fleet;
import dev.benchstream.analyze.policy.Policy;
import dev.benchstream.analyze.policy.Rules;
import dev.benchstream.schemas.Run;
import dev.benchstream.schemas.Series;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** What one pass over a sweep reads and tells. None of it is kept in a checkpoint. */
final class Surroundings {
  private final Policy policy;
  private final Fleet fleet;
  private final Witnesses witnesses;
  private final UnaryOperator<Run> memory;
  private final Consumer<Judged> listener;
  private final Map<String, Decisions> decisions = new HashMap<>();
  private final Map<Rules, Gauges> gauges = new HashMap<>();

  record Judged(Series series, Timeline.Entry entry, boolean excluded) {}

  /**
   * For runs that are all in memory anyway. The listener hears of each once, not always in order.
   */
  Surroundings(Policy policy, Fleet fleet, Consumer<Judged> listener) {
    this(policy, fleet, listener, run -> run);
  }

  /** {@code memory} gives what is to be remembered of a run. */
  Surroundings(Policy policy, Fleet fleet, Consumer<Judged> listener, UnaryOperator<Run> memory) {
    this.memory = memory;
    this.policy = policy;
    this.fleet = fleet;
    this.listener = listener;
    witnesses = new Witnesses(fleet, this::decisions);
  }

  Decisions decisions(Series series) {
    return decisions.computeIfAbsent(
        series.id(), id -> new Decisions(series, fleet.decisionsOn(series)));
  }

  Watches newWatches(Series series) {
    Rules rules = policy.rulesFor(series);
    return new Watches(
        series,
        rules,
        gauges.computeIfAbsent(rules, Gauges::new),
        decisions(series).pinned(series, fleet),
        decisions(series).pinTolerancePercent());
  }

  Run remembered(Run run) {
    return memory.apply(run);
  }

  Witnesses witnesses() {
    return witnesses;
  }

  void judged(Series series, Timeline.Entry entry) {
    listener.accept(new Judged(series, entry, decisions(series).isExcluded(entry.run())));
  }
}
