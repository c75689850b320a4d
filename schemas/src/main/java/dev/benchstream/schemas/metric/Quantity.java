package dev.benchstream.schemas.metric;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a figure measures: a metric of the catalogue, a figure of the telemetry, or a team's own.
 *
 * @param key its name, and its key among a run's metrics
 * @param unit empty for a team's own until a policy has declared it
 * @param metric null outside the catalogue
 */
public record Quantity(
    String key, String title, String unit, Metric.Worse worse, @Nullable Metric metric) {
  /** Starts the key of a team's own figure. */
  public static final String CUSTOM = "custom.";

  /** Of a team's own figures, in one policy and in one run. */
  public static final int MOST_CUSTOM = 32;

  private static final Pattern NAME = Pattern.compile("[a-z][a-z0-9_]{0,47}");
  private static final Pattern UNIT = Pattern.compile("[\\p{L}%$][\\p{L}\\p{N}%$/_^-]{0,23}");
  private static final Map<Metric, Quantity> OF_METRICS =
      Arrays.stream(Metric.values())
          .collect(
              Collectors.toUnmodifiableMap(
                  m -> m, m -> new Quantity(m.word(), m.title(), m.unit(), m.worse(), m)));

  // Every figure of every verdict is parsed when it is read.
  private static final Map<String, Quantity> BUILT_IN = builtIn();

  private static Map<String, Quantity> builtIn() {
    Map<String, Quantity> byName = new HashMap<>();
    OF_METRICS.values().forEach(metric -> byName.put(metric.key, metric));
    for (Telemetry figure : Telemetry.values()) {
      byName.put(figure.key(), of(figure));
      byName.put(figure.word(), of(figure));
    }
    return Map.copyOf(byName);
  }

  public static Quantity of(Metric metric) {
    return requireNonNull(OF_METRICS.get(metric));
  }

  private static Quantity of(Telemetry figure) {
    Metric.Worse worse =
        switch (figure) {
          case GPU_CLOCK, SPECULATIVE_ACCEPTANCE -> Metric.Worse.LOWER;
          // Cache hits are the aim of one benchmark and spoil another.
          case GPU_UTILIZATION, PREFIX_CACHE_HIT_RATE -> Metric.Worse.NEITHER;
          case GPU_POWER,
              GPU_ENERGY,
              ENERGY_PER_TOKEN,
              GPU_MEMORY_USED,
              GPU_TEMPERATURE,
              GPU_THROTTLING,
              KV_CACHE_USAGE,
              PREEMPTIONS,
              QUEUE_TIME,
              WAITING_REQUESTS ->
              Metric.Worse.HIGHER;
        };
    String title = figure.word().replace('_', ' ').replace("gpu", "GPU").replace("kv ", "KV-");
    return new Quantity(figure.key(), title, figure.unit(), worse, null);
  }

  /** A figure of the telemetry is also known without its prefix. */
  public static Optional<Quantity> named(String name) {
    if (name.startsWith(CUSTOM)) {
      String own = name.substring(CUSTOM.length());
      return Optional.of(own)
          .filter(Quantity::isName)
          .map(unused -> new Quantity(name, own.replace('_', ' '), "", Metric.Worse.NEITHER, null));
    }
    return Optional.ofNullable(BUILT_IN.get(name));
  }

  /** Whether a team's own figure can be called this. */
  public static boolean isName(String name) {
    return NAME.matcher(name).matches();
  }

  /** One short word, which can follow a number. */
  public static boolean isUnit(String unit) {
    return UNIT.matcher(unit).matches();
  }

  public boolean isCustom() {
    return key.startsWith(CUSTOM);
  }

  public boolean isTelemetry() {
    return key.startsWith(Telemetry.KEY_PREFIX);
  }

  /** The telemetry's digest keeps only a mean and a maximum. */
  public boolean has(Stat stat) {
    return !isTelemetry() || stat == Stat.AVG || stat == Stat.MAX;
  }

  public Quantity declared(String declaredUnit, Metric.Worse direction) {
    return new Quantity(key, title, declaredUnit, direction, metric);
  }
}
