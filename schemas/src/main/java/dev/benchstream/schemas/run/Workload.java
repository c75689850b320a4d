package dev.benchstream.schemas.run;

import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.text.Word;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What the benchmark was asked to do. Defaults are filled in, so equal workloads are equal here.
 *
 * @param concurrency requests in flight, or the cap on them when there is also a rate
 * @param requestRate requests per second
 * @param inputTokens the requested mean, not the measured one
 * @param outputTokens the requested mean, not the measured one
 * @param lengthSpread canonical text for lengths that vary by design; null for fixed lengths
 * @param dataset {@code synthetic}, or a data set's name; never a path
 */
public record Workload(
    @Nullable String model,
    @Nullable String endpointType,
    @Nullable Boolean streaming,
    @Nullable Load load,
    @Nullable Integer concurrency,
    @Nullable Double requestRate,
    @Nullable Double inputTokens,
    @Nullable Double outputTokens,
    @Nullable String lengthSpread,
    @Nullable String dataset) {

  /** The data set of prompts that the tool makes up. */
  public static final String SYNTHETIC = "synthetic";

  public static final Workload UNKNOWN =
      new Workload(null, null, null, null, null, null, null, null, null, null);

  /** How requests are paced. */
  public enum Load implements Word {
    CONCURRENCY,
    REQUEST_RATE,
    FIXED_SCHEDULE,
    /** Everything is sent at once, with no cap and no rate. */
    UNLIMITED
  }

  /** The known fields under their JSON names, as text in which 64.0 is 64. */
  public SortedMap<String, String> fields() {
    SortedMap<String, String> fields = new TreeMap<>();
    put(fields, "model", model);
    put(fields, "endpoint_type", endpointType);
    put(fields, "streaming", streaming);
    put(fields, "load", load == null ? null : load.word());
    put(fields, "concurrency", concurrency);
    put(fields, "request_rate", requestRate);
    put(fields, "input_tokens", inputTokens);
    put(fields, "output_tokens", outputTokens);
    put(fields, "length_spread", lengthSpread);
    put(fields, "dataset", dataset);
    return fields;
  }

  private static void put(Map<String, String> fields, String name, @Nullable Object value) {
    if (value != null) {
      fields.put(name, value instanceof Double number ? Text.exact(number) : value.toString());
    }
  }
}
