package dev.benchstream.analyze.capacity;

import dev.benchstream.analyze.detect.Robust;
import dev.benchstream.analyze.policy.GpuPrices;
import dev.benchstream.schemas.metric.Figure;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.metric.Stat;
import dev.benchstream.schemas.run.Run;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a million output tokens cost: all the GPUs' time, over the tokens that they made. */
public final class TokenCost {
  public static final Figure THROUGHPUT = new Figure(Metric.OUTPUT_TOKEN_THROUGHPUT, Stat.AVG);
  private static final double MILLIONS_AN_HOUR = 3600 / 1e6;

  private TokenCost() {}

  /** Null without a price, a count of GPUs or any throughput. */
  public static @Nullable Double of(
      @Nullable Double tokensPerSecond, Map<String, String> labels, GpuPrices prices) {
    Double gpus = Divisor.GPU.countIn(labels);
    Double price = prices.of(labels.get("gpu"));
    return tokensPerSecond == null || tokensPerSecond <= 0 || gpus == null || price == null
        ? null
        : gpus * price / (tokensPerSecond * MILLIONS_AN_HOUR);
  }

  /** The median of those runs whose cost is known. */
  public static @Nullable Double of(List<Run> runs, GpuPrices prices) {
    List<Double> costs =
        runs.stream()
            .map(run -> of(run.value(THROUGHPUT), run.labels(), prices))
            .filter(Objects::nonNull)
            .toList();
    return costs.isEmpty() ? null : Robust.median(costs);
  }
}
