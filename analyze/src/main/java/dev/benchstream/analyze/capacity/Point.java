package dev.benchstream.analyze.capacity;

import dev.benchstream.analyze.policy.Slo;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One load of one curve. Figures are medians of its sound runs, and null when unknown.
 *
 * @param load the rate that was served, where that fell short of the one asked for
 * @param frontier no point of its curve is better on one axis and as good on the other
 * @param leading nor is any point of another curve of the same workload
 * @param meets null without SLOs, or when a figure is missing and no other breaks its limit
 * @param offeredLoad the rate that was asked for; null unless {@code load} fell short of it
 * @param figures by name, those of the usual ones and the SLOs' that are known
 * @param goodput requests a second that meet the sweep's {@link SweepCurves#goodputLimits}
 * @param costPerMillionTokens of output, on all its GPUs
 */
public record Point(
    double load,
    List<String> runs,
    Instant time,
    @Nullable Double tokensPerUser,
    @Nullable Double tokensPerSecond,
    @Nullable Double tokensPerGpu,
    @Nullable Double tokensPerDecodeGpu,
    boolean frontier,
    boolean leading,
    List<Check> checks,
    @Nullable Boolean meets,
    @Nullable Double offeredLoad,
    Map<String, Double> figures,
    @Nullable Bounds goodput,
    @Nullable ToolGoodput toolGoodput,
    @Nullable Double costPerMillionTokens) {

  /** One SLO at this load; {@code value} and {@code met} are null if no run has the figure. */
  public record Check(Slo slo, String unit, @Nullable Double value, @Nullable Boolean met) {}

  public @Nullable Double tokensPer(Divisor divisor) {
    return divisor == Divisor.GPU ? tokensPerGpu : tokensPerDecodeGpu;
  }
}
