package dev.benchstream.analyze.detect;

import dev.benchstream.analyze.policy.MinEffects;
import dev.benchstream.schemas.metric.Figure;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.metric.Stat;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.verdict.Comparison;
import dev.benchstream.schemas.verdict.Ruling;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How one figure is judged. Its <em>cost</em> is its logarithm, signed so that more is worse; a
 * difference of costs is a <em>loss</em>, and 0.01 is about 1%.
 *
 * @param minEffect the smallest loss or gain that counts
 * @param priorNoise the run-to-run deviation to expect of a series that has not shown its own
 * @param handicap extra evidence asked of a figure that is given to spikes
 */
public record Gauge(Figure figure, double minEffect, double priorNoise, double handicap) {
  // Stands in for a rate of zero, which has no logarithm but is a real and total loss.
  private static final double NOTHING = 1e-9;
  private static final Set<String> COUNTS = Set.of("count", "requests");

  static Gauge of(Figure figure, MinEffects minEffects) {
    boolean prefill = isPrefill(figure.metric());
    boolean telemetry = figure.quantity().isTelemetry();
    double usualPercent = isTail(figure) ? 10 : prefill || telemetry ? 5 : 1.5;
    double minPercent = Objects.requireNonNullElse(minEffects.of(figure), usualPercent);
    // Nothing else says how steady a team's own figure is.
    double noisePercent = figure.quantity().isCustom() ? Math.max(0.1, minPercent) : usualPercent;
    return new Gauge(
        figure,
        lossOf(figure, minPercent),
        noisePercent / 100,
        prefill || isTail(figure) ? Tuning.BARS.spiky() : 0);
  }

  /** Whether one stall can move it far. */
  public boolean isSpiky() {
    return handicap > 0;
  }

  public static boolean isPrefill(@Nullable Metric metric) {
    return metric == Metric.TIME_TO_FIRST_TOKEN
        || metric == Metric.TIME_TO_FIRST_OUTPUT_TOKEN
        || metric == Metric.TIME_TO_SECOND_TOKEN
        || metric == Metric.PREFILL_THROUGHPUT_PER_USER;
  }

  public static boolean isDecode(@Nullable Metric metric) {
    return metric == Metric.INTER_TOKEN_LATENCY
        || metric == Metric.INTER_CHUNK_LATENCY
        || metric == Metric.OUTPUT_TOKEN_THROUGHPUT_PER_USER;
  }

  /** Whether a few requests decide the figure. */
  public static boolean isTail(Figure figure) {
    return switch (figure.stat()) {
      case AVG, P25, P50, P75 -> false;
      case STD, MIN, MAX, P1, P5, P10, P90, P95, P99 -> true;
    };
  }

  /** The loss that makes a figure worse by this percentage. */
  public static double lossOf(Figure figure, double percent) {
    int sign = sign(figure);
    return sign * Math.log(Math.max(NOTHING, 1 + sign * percent / 100));
  }

  private static int sign(Figure figure) {
    return figure.worse() == Metric.Worse.LOWER && figure.stat() != Stat.STD ? -1 : 1;
  }

  /** NaN when the run lacks the figure, or has a value that no measurement can give. */
  public double cost(Run run) {
    Double value = run.value(figure);
    if (value == null
        || !Double.isFinite(value)
        || value < 0
        || (value == 0 && sign(figure) > 0 && figure.metric() != null)) {
      return Double.NaN;
    }
    return sign(figure) * Math.log(Math.max(value + offset(), NOTHING));
  }

  // A count is often zero, and from there to one is no endless loss.
  private double offset() {
    return figure.metric() == null && COUNTS.contains(figure.unit()) ? 1 : 0;
  }

  /** The costs of those runs that have the figure. */
  public double[] costs(List<Run> runs) {
    return runs.stream().mapToDouble(this::cost).filter(cost -> !Double.isNaN(cost)).toArray();
  }

  /** Back in the figure's unit, without the rounding dust of the logarithm. */
  public double value(double cost) {
    double value = Math.exp(sign(figure) * cost) - offset();
    double scale = Math.pow(10, 9 - Math.floor(Math.log10(value)));
    return value < 2 * NOTHING ? 0 : Math.rint(value * scale) / scale;
  }

  /** The size of a loss, as a percentage of the baseline. */
  public double percent(double loss) {
    return Math.abs(changePercent(loss));
  }

  /** The same, signed as the figure moves. */
  public double changePercent(double loss) {
    return 100 * Math.expm1(sign(figure) * loss);
  }

  /** Costs in, a comparison in the figure's unit out. */
  public Comparison compare(
      double cost, double baseline, double noise, @Nullable Double limit, Ruling ruling) {
    double loss = cost - baseline;
    double before = value(baseline);
    double after = value(cost);
    Comparison.Direction direction =
        loss > 0 ? Comparison.Direction.WORSE : Comparison.Direction.BETTER;
    return new Comparison(
        figure,
        figure.unit(),
        after,
        before,
        before > 0 ? 100 * (after - before) / before : null,
        100 * noise,
        limit,
        Math.abs(loss) < 0.0005 ? Comparison.Direction.SAME : direction,
        ruling);
  }
}
