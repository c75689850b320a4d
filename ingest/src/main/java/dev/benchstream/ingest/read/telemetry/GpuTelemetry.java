package dev.benchstream.ingest.read.telemetry;

import static dev.benchstream.ingest.read.telemetry.TelemetryDigest.number;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.benchstream.ingest.identity.SettingsTable;
import dev.benchstream.ingest.json.DocNode;
import dev.benchstream.ingest.sanitize.AllowList;
import dev.benchstream.schemas.metric.Telemetry;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Digests the figures for each GPU in a summary of aiperf or genai-perf. */
public final class GpuTelemetry {
  private static final String AIPERF = "telemetry_data";
  private static final String GENAI_PERF = "telemetry_stats";

  // A figure's names in the tools' versions, and for AMD.
  private static final String POWER = "nvidia_power_usage gpu_power_usage amd_power";
  private static final String ENERGY =
      "nvidia_energy_consumption energy_consumption amd_energy_consumption";
  private static final String UTILIZATION =
      "nvidia_gpu_utilization gpu_utilization amd_gfx_activity";
  private static final String MEMORY = "nvidia_memory_used gpu_memory_used amd_memory_used";
  private static final String CLOCK = "sm_clock_frequency gpu_clock_sm";
  private static final String TEMPERATURE = "nvidia_temperature gpu_temperature amd_temperature";
  private static final String POWER_THROTTLING =
      "nvidia_power_violation power_violation power_throttle_duration";
  private static final String HEAT_THROTTLING = "thermal_violation thermal_throttle_duration";

  /** What is read of the tool's own layout. {@link #digested} removes all of it. */
  public static final AllowList ALLOWED = allowed();

  /** Each GPU's blocks of statistics, by name. */
  private final List<DocNode> gpus = new ArrayList<>();

  private GpuTelemetry() {}

  private static AllowList allowed() {
    AllowList allowed =
        new AllowList()
            .unkeyed(AIPERF, "endpoints endpoints.gpus")
            .text(AIPERF + ".endpoints.gpus", "gpu_name gpu_uuid")
            .numbers(AIPERF + ".endpoints.gpus", "gpu_index");
    for (String name :
        String.join(
                " ",
                POWER,
                ENERGY,
                UTILIZATION,
                MEMORY,
                CLOCK,
                TEMPERATURE,
                POWER_THROTTLING,
                HEAT_THROTTLING)
            .split(" ")) {
      allowed.numbers(
          AIPERF + ".endpoints.gpus.metrics." + name + " " + GENAI_PERF + "." + name + ".*",
          "avg min max");
    }
    return allowed;
  }

  /** A copy of a summary, with a digest in place of its telemetry. */
  public static ObjectNode digested(ObjectNode summary) {
    GpuTelemetry telemetry = new GpuTelemetry();
    TelemetryDigest digest = new TelemetryDigest();
    telemetry.addAiperf(DocNode.root(summary).at(AIPERF), digest);
    telemetry.addGenaiPerf(summary.path(GENAI_PERF));
    telemetry.putInto(digest);
    return digest.addedTo(summary).remove(List.of(AIPERF, GENAI_PERF));
  }

  private void addAiperf(DocNode data, TelemetryDigest digest) {
    Set<String> seen = new HashSet<>();
    Set<String> names = new TreeSet<>();
    for (DocNode endpoint : data.at("endpoints").items()) {
      for (DocNode gpu : endpoint.at("gpus").items()) {
        // aiperf tries two collectors by default, and both may report the same GPU.
        if (!gpu.hasAny("gpu_uuid")
            || seen.add(gpu.at("gpu_uuid").word() + " " + gpu.at("gpu_index").word())) {
          gpus.add(gpu.at("metrics"));
          names.add(gpu.at("gpu_name").word());
        }
      }
    }
    names.remove("");
    if (!names.isEmpty()) {
      digest.name(SettingsTable.shortened(String.join(", ", names)));
    }
  }

  /** It has the metric first, and then the GPU. */
  private void addGenaiPerf(JsonNode stats) {
    ObjectNode byGpu = JsonNodeFactory.instance.objectNode();
    stats.forEachEntry(
        (metric, each) ->
            each.propertyStream()
                .filter(gpu -> gpu.getValue().isObject())
                .forEach(
                    gpu -> byGpu.withObjectProperty(gpu.getKey()).set(metric, gpu.getValue())));
    byGpu.forEach(gpu -> gpus.add(DocNode.root(gpu)));
  }

  private void putInto(TelemetryDigest digest) {
    if (gpus.isEmpty()) {
      return;
    }
    digest.put(Telemetry.GPU_POWER, over(POWER, "avg").getSum(), Double.NaN);
    digest.put(
        Telemetry.GPU_MEMORY_USED, over(MEMORY, "avg").getSum(), over(MEMORY, "max").getSum());
    digest.put(
        Telemetry.GPU_UTILIZATION,
        over(UTILIZATION, "avg").getAverage() / 100,
        over(UTILIZATION, "max").getMax() / 100);
    digest.put(Telemetry.GPU_CLOCK, over(CLOCK, "avg").getAverage(), over(CLOCK, "max").getMax());
    digest.put(
        Telemetry.GPU_TEMPERATURE,
        over(TEMPERATURE, "avg").getAverage(),
        over(TEMPERATURE, "max").getMax());
    // A counter that did not move was not read twice.
    double joules = 1e6 * increase(ENERGY);
    digest.put(Telemetry.GPU_ENERGY, joules > 0 ? joules : Double.NaN, Double.NaN);
    double heat = increase(HEAT_THROTTLING);
    digest.put(
        Telemetry.GPU_THROTTLING,
        increase(POWER_THROTTLING) + (Double.isNaN(heat) ? 0 : heat),
        Double.NaN);
  }

  /** NaN if any GPU lacks the statistic, since a sum of the others would look like a drop. */
  private DoubleSummaryStatistics over(String names, String statistic) {
    return gpus.stream()
        .mapToDouble(gpu -> number(gpu.first(names.split(" ")).at(statistic)))
        .summaryStatistics();
  }

  /**
   * Recent aiperf gives a counter's increase as its mean; the others, statistics of its readings.
   */
  private double increase(String names) {
    double range = over(names, "max").getSum() - over(names, "min").getSum();
    return gpus.stream().anyMatch(gpu -> gpu.first(names.split(" ")).hasAny("max"))
        ? range
        : over(names, "avg").getSum();
  }
}
