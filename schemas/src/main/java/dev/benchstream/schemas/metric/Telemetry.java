package dev.benchstream.schemas.metric;

import java.util.Locale;

/**
 * What the GPUs and the server say about a run, under one set of names. Each is among the run's
 * metrics under its {@link #key}, so that it can be judged like them.
 */
public enum Telemetry {
  GPU_POWER("W"),
  GPU_ENERGY("J"),
  ENERGY_PER_TOKEN("J/token"),
  GPU_UTILIZATION("ratio"),
  GPU_MEMORY_USED("GB"),
  GPU_CLOCK("MHz"),
  GPU_TEMPERATURE("C"),
  GPU_THROTTLING("us"),
  KV_CACHE_USAGE("ratio"),
  PREEMPTIONS("count"),
  QUEUE_TIME("ms"),
  WAITING_REQUESTS("requests"),
  PREFIX_CACHE_HIT_RATE("ratio"),
  SPECULATIVE_ACCEPTANCE("ratio");

  public static final String KEY_PREFIX = "telemetry.";

  private final String unit;

  Telemetry(String unit) {
    this.unit = unit;
  }

  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }

  public String key() {
    return KEY_PREFIX + word();
  }

  public String unit() {
    return unit;
  }
}
