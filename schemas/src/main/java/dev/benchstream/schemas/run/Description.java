package dev.benchstream.schemas.run;

import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a run is, as opposed to what it measured.
 *
 * @param tool the tool family: aiperf, genai-perf, vllm, sglang, trtllm, trtllm-bench, guidellm or
 *     inference-perf
 * @param time when measuring began; the records' epoch stamps replace it unless a flag set it
 * @param sources by the names of {@link Workload#fields}, {@code time} and {@code label.NAME}
 * @param backfill the run is history, and nobody is to be notified about it
 */
public record Description(
    String cluster,
    Map<String, String> labels,
    String tool,
    @Nullable String toolVersion,
    Workload workload,
    Plan plan,
    @Nullable Instant time,
    Map<String, Source> sources,
    boolean backfill) {

  /** False for genai-perf, where a failed request leaves no trace: its error rate is unknown. */
  public boolean recordsFailures() {
    return !tool.equals("genai-perf");
  }
}
