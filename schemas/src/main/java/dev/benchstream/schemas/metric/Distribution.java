package dev.benchstream.schemas.metric;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A metric's statistics over one run. Whatever is unknown is null.
 *
 * @param approximate true when the percentiles come from a sketch, within 1%; else null
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Distribution(
    String unit,
    @Nullable Long count,
    @Nullable Double avg,
    @Nullable Double std,
    @Nullable Double min,
    @Nullable Double max,
    @Nullable Double p1,
    @Nullable Double p5,
    @Nullable Double p10,
    @Nullable Double p25,
    @Nullable Double p50,
    @Nullable Double p75,
    @Nullable Double p90,
    @Nullable Double p95,
    @Nullable Double p99,
    @Nullable Boolean approximate) {

  /** A plain figure, such as a throughput. */
  public static Distribution scalar(Metric metric, double value) {
    return of(metric, null, Map.of(Stat.AVG, value));
  }

  /** A figure that is no {@link Metric}. */
  public static Distribution outsideCatalogue(String unit, double avg, @Nullable Double max) {
    return new Distribution(
        unit, null, avg, null, null, max, null, null, null, null, null, null, null, null, null,
        null);
  }

  public static Distribution of(Metric metric, @Nullable Long count, Map<Stat, Double> stats) {
    return of(metric, count, stats, false);
  }

  public static Distribution of(
      Metric metric, @Nullable Long count, Map<Stat, Double> stats, boolean approximate) {
    return of(metric.unit(), count, stats, approximate);
  }

  private static Distribution of(
      String unit, @Nullable Long count, Map<Stat, Double> stats, boolean approximate) {
    return new Distribution(
        unit,
        count,
        stats.get(Stat.AVG),
        stats.get(Stat.STD),
        stats.get(Stat.MIN),
        stats.get(Stat.MAX),
        stats.get(Stat.P1),
        stats.get(Stat.P5),
        stats.get(Stat.P10),
        stats.get(Stat.P25),
        stats.get(Stat.P50),
        stats.get(Stat.P75),
        stats.get(Stat.P90),
        stats.get(Stat.P95),
        stats.get(Stat.P99),
        approximate ? true : null);
  }

  public static Distribution inUnit(String unit, Map<Stat, Double> stats) {
    return of(unit, null, stats, false);
  }

  public Distribution withUnit(String name) {
    return new Distribution(
        name, count, avg, std, min, max, p1, p5, p10, p25, p50, p75, p90, p95, p99, approximate);
  }

  public @Nullable Double get(Stat stat) {
    return switch (stat) {
      case AVG -> avg;
      case STD -> std;
      case MIN -> min;
      case MAX -> max;
      case P1 -> p1;
      case P5 -> p5;
      case P10 -> p10;
      case P25 -> p25;
      case P50 -> p50;
      case P75 -> p75;
      case P90 -> p90;
      case P95 -> p95;
      case P99 -> p99;
    };
  }
}
