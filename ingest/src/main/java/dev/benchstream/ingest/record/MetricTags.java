package dev.benchstream.ingest.record;

import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.text.UserError;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.DoubleUnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The names and units under which aiperf and genai-perf have written the catalogue's metrics. */
public final class MetricTags {
  private static final Map<String, Metric> FORMER_NAMES =
      Map.of(
          "ttft", Metric.TIME_TO_FIRST_TOKEN,
          "ttst", Metric.TIME_TO_SECOND_TOKEN,
          "num_output_token", Metric.OUTPUT_SEQUENCE_LENGTH,
          "num_input_token", Metric.INPUT_SEQUENCE_LENGTH,
          "output_token_throughput_per_request", Metric.E2E_OUTPUT_TOKEN_THROUGHPUT,
          "prefill_throughput", Metric.PREFILL_THROUGHPUT_PER_USER,
          "request_goodput", Metric.GOODPUT,
          "osl_mismatch_diff_%", Metric.OSL_MISMATCH_DIFF_PCT);

  private static final Pattern RATE =
      Pattern.compile("|per sec|(tokens?|requests?|req|tok)/s(ec)?(/user)?");
  private static final Set<String> COUNTS = Set.of("", "tokens", "token", "count", "%", "percent");

  /** Every tag that is read. Error rate and failure-inclusive latency are always computed by us. */
  static final Map<String, Metric> ALL = all();

  private MetricTags() {}

  private static Map<String, Metric> all() {
    Map<String, Metric> all = new HashMap<>(FORMER_NAMES);
    for (Metric metric :
        EnumSet.complementOf(EnumSet.of(Metric.REQUEST_ERROR_RATE, Metric.ADJ_REQUEST_LATENCY))) {
      all.put(metric.word(), metric);
    }
    return Map.copyOf(all);
  }

  public static @Nullable Metric metric(String tag) {
    return ALL.get(tag);
  }

  /**
   * Converts from the unit that a file names to the catalogue's.
   *
   * @throws UserError if the unit is not one for this metric
   */
  public static DoubleUnaryOperator conversion(Metric metric, String unit) {
    Optional<DoubleUnaryOperator> exact = Units.conversion(unit, metric.unit());
    if (exact.isPresent()) {
      return exact.get();
    }
    // The tools have named rates and counts loosely, but never scaled them.
    String from = unit.toLowerCase(Locale.ROOT).strip();
    boolean time = Units.conversion(metric.unit(), "ms").isPresent();
    if (!time
        && (metric.unit().contains("/") ? RATE.matcher(from).matches() : COUNTS.contains(from))) {
      return DoubleUnaryOperator.identity();
    }
    throw new UserError(
        metric.word()
            + (from.isEmpty()
                ? " has no unit"
                : " has a unit that cannot be converted to " + metric.unit()));
  }
}
