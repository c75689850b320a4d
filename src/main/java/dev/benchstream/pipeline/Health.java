package dev.benchstream.pipeline;

import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.LongSupplier;

/** The health of a server's stages, for {@code /readyz} and {@code /metrics}. */
public final class Health {
  private final MeterRegistry meters;
  private final LongSupplier nanos;
  private final Map<String, StageHealth> stages = new ConcurrentSkipListMap<>();

  /** {@code nanos} is a steady time, as from {@link System#nanoTime}. */
  public Health(MeterRegistry meters, LongSupplier nanos) {
    this.meters = meters;
    this.nanos = nanos;
  }

  public StageHealth of(String stage) {
    return stages.computeIfAbsent(stage, name -> new StageHealth(name, meters, nanos));
  }

  /** The names of the stages that are not working. */
  public List<String> stuck() {
    return stages.entrySet().stream()
        .filter(stage -> stage.getValue().isStuck())
        .map(Map.Entry::getKey)
        .toList();
  }
}
