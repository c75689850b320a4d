package dev.benchstream.ingest.read.format;

import dev.benchstream.ingest.json.DocNode;
import dev.benchstream.schemas.metric.Distribution;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.metric.Quantity;
import dev.benchstream.schemas.metric.SoundnessFigure;
import dev.benchstream.schemas.metric.Stat;
import dev.benchstream.schemas.run.Finding;
import dev.benchstream.schemas.run.Ids;
import dev.benchstream.schemas.text.Text;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Collects a summary's metrics. */
public final class SummaryMetrics {
  private static final MathContext FINGERPRINT_DIGITS = new MathContext(10);
  private final Map<String, Distribution> metrics = new TreeMap<>();
  private int custom;

  /** Adds the statistics that are there, converted. The first distribution for a metric stays. */
  public void add(
      Metric metric,
      @Nullable Long count,
      Function<Stat, DocNode> places,
      DoubleUnaryOperator conversion) {
    Map<Stat, Double> stats = new EnumMap<>(Stat.class);
    for (Stat stat : Stat.values()) {
      Double value = places.apply(stat).number();
      if (value != null && Double.isFinite(conversion.applyAsDouble(value))) {
        stats.put(stat, conversion.applyAsDouble(value));
      }
    }
    if (!stats.isEmpty()) {
      metrics.putIfAbsent(
          metric.word(), Distribution.of(metric, stats.size() > 1 ? count : null, stats));
    }
  }

  public void add(Metric metric, @Nullable Double value) {
    if (value != null && Double.isFinite(value)) {
      metrics.putIfAbsent(metric.word(), Distribution.scalar(metric, value));
    }
  }

  /**
   * A figure that the catalogue does not know. One that is no number is left out, as it is no
   * result's fault.
   */
  public void addCustom(String name, String unit, Function<Stat, DocNode> places) {
    Map<Stat, Double> stats = new EnumMap<>(Stat.class);
    Arrays.stream(Stat.values())
        .filter(stat -> places.apply(stat).json().isNumber())
        .forEach(stat -> stats.put(stat, places.apply(stat).json().doubleValue()));
    if (stats.isEmpty() || !Quantity.isName(name)) {
      return;
    }
    if (++custom <= Quantity.MOST_CUSTOM) {
      metrics.put(
          Quantity.CUSTOM + name, Distribution.inUnit(Quantity.isUnit(unit) ? unit : "", stats));
    }
  }

  public List<Finding> warnings() {
    return custom <= Quantity.MOST_CUSTOM
        ? List.of()
        : List.of(
            new Finding(
                "too_many_figures",
                Text.format(
                    "The summary has %d figures of its own. Only the first %d by name are kept.",
                    custom, Quantity.MOST_CUSTOM)));
  }

  public void note(SoundnessFigure figure, @Nullable Double value) {
    if (value != null && Double.isFinite(value)) {
      metrics.put(figure.key(), Distribution.outsideCatalogue(figure.unit(), value, null));
    }
  }

  public void remove(Metric... unmeasured) {
    Arrays.stream(unmeasured).forEach(metric -> metrics.remove(metric.word()));
  }

  public void clear() {
    metrics.clear();
  }

  public boolean has(Metric metric) {
    return metrics.containsKey(metric.word());
  }

  public @Nullable Double average(Metric metric) {
    Distribution distribution = metrics.get(metric.word());
    return distribution == null ? null : distribution.avg();
  }

  public Map<String, Distribution> all() {
    return metrics;
  }

  /**
   * Of values as the file has them, so that neither saving it again nor a fix to a reader changes
   * it.
   */
  public static String fingerprint(String layout, DocNode... places) {
    Stream<String> values =
        Arrays.stream(places)
            .map(
                place ->
                    place.json().isNumber()
                        ? BigDecimal.valueOf(place.json().doubleValue())
                            .round(FINGERPRINT_DIGITS)
                            .stripTrailingZeros()
                            .toString()
                        : place.word());
    return Ids.of(Stream.concat(Stream.of(layout), values).toArray(String[]::new));
  }
}
