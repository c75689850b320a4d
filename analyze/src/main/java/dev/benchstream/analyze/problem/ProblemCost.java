package dev.benchstream.analyze.problem;

import static java.util.Objects.requireNonNull;

import dev.benchstream.analyze.capacity.CostChange;
import dev.benchstream.analyze.policy.GpuPrices;
import dev.benchstream.schemas.problem.Loss;
import dev.benchstream.schemas.verdict.Series;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a problem does to the cost of tokens, in the one of its series that was cheapest. A load
 * that nobody would serve at has a larger rise, which would mislead.
 */
public record ProblemCost(String series, CostChange perMillionTokens, String summary) {
  /**
   * Null if no loss is one of throughput on priced GPUs. {@code labels} are those of a loss' runs.
   */
  public static @Nullable ProblemCost of(
      List<Loss> losses, Function<Loss, Map<String, String>> labels, GpuPrices prices) {
    boolean active = losses.stream().anyMatch(loss -> loss.state().active());
    return losses.stream()
        .filter(loss -> loss.cause() == null && (loss.state().active() || !active))
        .flatMap(loss -> Stream.ofNullable(of(loss, labels.apply(loss), prices)))
        .min(Comparator.comparing(one -> requireNonNull(one.perMillionTokens.before())))
        .orElse(null);
  }

  private static @Nullable ProblemCost of(Loss loss, Map<String, String> labels, GpuPrices prices) {
    // The worst figure comes first, as it alone is held against the level just before the loss.
    CostChange change =
        CostChange.of(
            Stream.concat(Stream.of(loss.worst()), loss.figures().stream()).toList(),
            labels,
            labels,
            prices);
    Series series = loss.series();
    return change == null || change.changePercent() == null
        ? null
        : new ProblemCost(
            series.id(), change, change + " for " + series.name() + " on " + series.cluster());
  }
}
