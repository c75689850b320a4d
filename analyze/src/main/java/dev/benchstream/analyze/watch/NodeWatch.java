package dev.benchstream.analyze.watch;

import dev.benchstream.analyze.detect.Gauges;
import dev.benchstream.analyze.loss.Breach;
import dev.benchstream.analyze.loss.Episodes;
import dev.benchstream.analyze.loss.LossStep;
import dev.benchstream.analyze.node.Node;
import dev.benchstream.analyze.node.NodeJob;
import dev.benchstream.analyze.node.SlowNodes;
import dev.benchstream.schemas.problem.Loss;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.verdict.Comparison;
import dev.benchstream.schemas.verdict.Ruling;
import dev.benchstream.schemas.verdict.Series;
import java.io.Serializable;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * The slow nodes that a series holds a loss for. Only the job that first shows a node to be slow
 * opens one, so that a node is one problem of a few series, however many sweeps land on it.
 */
public final class NodeWatch implements Serializable {
  private static final long serialVersionUID = 1;

  private final Map<SlowNodes.Slow, Breach> open = new LinkedHashMap<>();

  /** {@code name} is what is remembered of the run. */
  public void open(SlowNodes.Slow slow, Series series, Run run, Run name) {
    if (open.keySet().stream().anyMatch(other -> other.node().equals(slow.node()))) {
      return;
    }
    Gauges.ofPace(series, run)
        .ifPresent(
            pace -> {
              Comparison loss =
                  pace.compare(
                      pace.cost(run),
                      pace.cost(run) - slow.loss(),
                      pace.priorNoise(),
                      null,
                      Ruling.REGRESSION);
              Loss.Cause cause = new Loss.Cause(Loss.Kind.NODE, slow.node(), describe(slow));
              open.put(slow, new Breach(name, List.of(loss), cause));
            });
  }

  public static String describe(SlowNodes.Slow slow) {
    return Text.format(
        "node %s has been %s slower than it should be since %s",
        slow.node(),
        Text.percent(Gauges.PACE.percent(slow.loss())),
        slow.since().truncatedTo(ChronoUnit.SECONDS));
  }

  /** Ends the losses of the nodes that are well, or have left, by this time. */
  public void endBefore(Instant time, Series series, Episodes episodes, SweepContext around) {
    open.entrySet()
        .removeIf(
            each -> {
              SlowNodes.Slow slow = each.getKey();
              Instant opened = each.getValue().onset().time();
              Optional<Node> node = around.nodeAsOf(series, slow.node(), time);
              Optional<NodeJob> well =
                  node.stream()
                      .flatMap(known -> known.jobs().stream())
                      .filter(
                          then ->
                              then.job().first().time().isAfter(opened)
                                  && !slow.explains(then.offset())
                                  && !slow.explains(then.loss()))
                      .map(Node.Showing::job)
                      .findFirst();
              if (well.isPresent()) {
                episodes.recover(
                    slow.node(),
                    new LossStep.End(SlimRuns.of(well.get().first()), well.get().end(), false));
                return true;
              }
              boolean left =
                  node.isEmpty() || around.decisions(series).retires(slow.node(), opened, time);
              if (left) {
                episodes.withdraw(slow.node());
              }
              return left;
            });
  }

  public Collection<Breach> breaches() {
    return open.values();
  }

  public void accept(Predicate<Breach> accepted) {
    open.values().removeIf(accepted);
  }
}
