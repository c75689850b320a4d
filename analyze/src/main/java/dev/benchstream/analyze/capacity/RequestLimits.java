package dev.benchstream.analyze.capacity;

import static java.util.Objects.requireNonNull;

import dev.benchstream.analyze.policy.Slo;
import dev.benchstream.schemas.event.Request;
import dev.benchstream.schemas.metric.Distribution;
import dev.benchstream.schemas.metric.Figure;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.metric.Stat;
import dev.benchstream.schemas.run.Run;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** SLOs as limits that a single request meets or misses, for goodput. */
public final class RequestLimits {
  private final List<Slo> limits;

  /** A quantile of a run's successful requests. */
  private record Quantile(int percent, double value) {}

  /** Of several SLOs on one metric, such as its median and its tail, the loosest is the limit. */
  public RequestLimits(List<Slo> slos) {
    Map<List<Object>, Slo> loosest = new LinkedHashMap<>();
    for (Slo slo : slos) {
      Metric metric = slo.figure().metric();
      if (metric != null && Request.METRICS.contains(metric) && slo.figure().stat() != Stat.STD) {
        loosest.merge(
            List.of(metric, slo.isCeiling()),
            new Slo(new Figure(metric, Stat.AVG), slo.relation(), slo.limit()),
            (one, other) -> one.isMetBy(other.limit()) ? one : other);
      }
    }
    limits = List.copyOf(loosest.values());
  }

  /** Empty if no SLO is about something that one request has. */
  public List<Slo> limits() {
    return limits;
  }

  static Metric metricOf(Slo limit) {
    return requireNonNull(limit.figure().metric());
  }

  /**
   * The share of the run's successes that meet every limit, as far as its quantiles tell. Null if
   * it lacks a metric.
   */
  public @Nullable Bounds shareByQuantiles(Run run) {
    double low = 1;
    double high = 1;
    for (Slo limit : limits) {
      Bounds share = share(limit, run);
      if (share == null) {
        return null;
      }
      // The requests that miss two limits may be the same ones, or all different ones.
      low -= 1 - share.low();
      high = Math.min(high, share.high());
    }
    return limits.isEmpty() ? null : new Bounds(Math.max(0, Math.min(low, high)), high);
  }

  private static @Nullable Bounds share(Slo limit, Run run) {
    String metric = metricOf(limit).word();
    Distribution stats = run.metrics().get(metric);
    List<Quantile> quantiles =
        stats == null
            ? List.of()
            : quantiles(
                stats, run.profile() == null ? null : run.profile().quantiles().get(metric));
    if (stats == null || quantiles.isEmpty()) {
      return null;
    }
    Long ok = run.requests().ok();
    Long count = stats.count() != null ? stats.count() : ok;
    double low = 0;
    double high = 1;
    for (Quantile quantile : quantiles) {
      int fromBest = limit.isCeiling() ? quantile.percent : 100 - quantile.percent;
      boolean met = limit.isMetBy(quantile.value);
      double share =
          count == null || count == 0
              ? fromBest / 100.0
              : (double) goodRanks(count, fromBest, met) / count;
      low = met ? Math.max(low, share) : low;
      high = met ? high : Math.min(high, share);
    }
    // A request without the metric, such as a reply of one token for ITL, is not good.
    return new Bounds(Math.min(low, high), high)
        .times(count != null && ok != null && count < ok ? (double) count / ok : 1);
  }

  /**
   * A quantile lies between two ranks. If it is good so is the better one; if not, nor is the
   * worse.
   */
  private static long goodRanks(long count, int percent, boolean met) {
    long hundredths = (count - 1) * percent;
    return met ? hundredths / 100 + 1 : (hundredths + 99) / 100;
  }

  private static List<Quantile> quantiles(Distribution stats, @Nullable List<Double> outline) {
    if (outline != null) {
      return IntStream.range(0, outline.size())
          .mapToObj(percent -> new Quantile(percent, outline.get(percent)))
          .toList();
    }
    Map<Stat, Integer> percents = new EnumMap<>(Map.of(Stat.MIN, 0, Stat.MAX, 100));
    Stat.PERCENTILES.forEach(stat -> percents.put(stat, stat.percent()));
    List<Quantile> known = new ArrayList<>();
    percents.forEach(
        (stat, percent) ->
            Stream.ofNullable(stats.get(stat))
                .forEach(value -> known.add(new Quantile(percent, value))));
    return known;
  }
}
