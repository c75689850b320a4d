package dev.benchstream.ingest.read.vllm;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.benchstream.ingest.json.DocNode;
import dev.benchstream.ingest.json.LenientJson;
import dev.benchstream.ingest.read.format.Format;
import dev.benchstream.ingest.record.RecordLine;
import dev.benchstream.schemas.event.Request;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.text.UserError;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The parallel per-request lists of a {@link ServingResult}. They are in seconds, and include
 * failed requests.
 */
final class ServingArrays {
  private static final Set<String> COLUMNS =
      Set.of("input_lens", "output_lens", "ttfts", "latencies", "e2els");
  private static final int MAX_NUMBERS = 16_000_000;
  // What one list of gaps costs besides its numbers, counted in numbers.
  private static final int LIST_OVERHEAD = 4;

  private final Map<String, double[]> columns = new HashMap<>();
  private final List<double[]> gaps = new ArrayList<>();
  private final BitSet failures = new BitSet();
  private int numbers;

  private ServingArrays() {}

  static ServingArrays read(JsonParser parser) throws IOException {
    ServingArrays arrays = new ServingArrays();
    for (String key = LenientJson.nextField(parser);
        key != null;
        key = LenientJson.nextField(parser)) {
      if (COLUMNS.contains(key)) {
        arrays.columns.put(key, arrays.numbers(parser, key));
      } else if (key.equals("itls")) {
        LenientJson.forEachItem(parser, key, () -> arrays.gaps.add(arrays.numbers(parser, "itls")));
      } else if (key.equals("errors")) {
        arrays.readErrors(parser);
      } else {
        parser.skipChildren();
      }
    }
    return arrays;
  }

  private double[] numbers(JsonParser parser, String name) throws IOException {
    DoubleStream.Builder values = DoubleStream.builder();
    count(LIST_OVERHEAD);
    LenientJson.forEachItem(
        parser,
        name,
        () -> {
          count(1);
          values.add(LenientJson.number(parser, name));
        });
    return values.build().toArray();
  }

  private void count(int more) {
    numbers += more;
    if (numbers > Math.min(MAX_NUMBERS, Runtime.getRuntime().maxMemory() / 32)) {
      throw new UserError(
          "the per-request lists are over the limit of 16 million numbers, or a quarter of the heap");
    }
  }

  private void readErrors(JsonParser parser) throws IOException {
    AtomicInteger index = new AtomicInteger();
    LenientJson.forEachItem(
        parser,
        "errors",
        () -> {
          failures.set(
              index.getAndIncrement(),
              !parser.hasToken(JsonToken.VALUE_NULL) && parser.getTextLength() > 0);
          parser.skipChildren();
        });
  }

  int size() {
    return columns.getOrDefault("ttfts", new double[0]).length;
  }

  void cut(DocNode summary, Format.RequestSink sink) throws IOException {
    int count = size();
    if (columns.values().stream().anyMatch(column -> column.length != count)
        || (!gaps.isEmpty() && gaps.size() != count)) {
      throw new UserError("ttfts, itls and the other per-request lists differ in length");
    }
    addSilentFailures(summary.at("completed").count());
    boolean streamed = !ServingResult.isUnstreamed(summary);
    // Without a list of latencies they are sums of gaps, which leave out a closing chunk with some
    // endpoints.
    boolean latencies =
        reproduces(summary.first("mean_e2el_ms", "mean_e2e_latency_ms"), count, this::latency);
    boolean perToken =
        streamed && reproduces(summary.at("mean_tpot_ms"), count, this::interTokenLatency);
    String run = ServingResult.fingerprint(summary);
    for (int i = 0; i < count; i++) {
      RecordLine line = RecordLine.withId(run + "-" + i);
      sink.accept(
          0,
          failures.get(i)
              ? line.outcome(Request.Outcome.FAILED)
              : line.set(
                      Metric.TIME_TO_FIRST_TOKEN, streamed ? 1e3 * value("ttfts", i) : Double.NaN)
                  .set(Metric.REQUEST_LATENCY, latencies ? latency(i) : Double.NaN)
                  .set(Metric.INTER_TOKEN_LATENCY, perToken ? interTokenLatency(i) : Double.NaN)
                  .set(
                      Metric.INPUT_SEQUENCE_LENGTH,
                      value("input_lens", i) > 0 ? value("input_lens", i) : Double.NaN)
                  .set(Metric.OUTPUT_SEQUENCE_LENGTH, value("output_lens", i))
                  .gaps(
                      gaps.isEmpty()
                          ? new double[0]
                          : Arrays.stream(gaps.get(i)).map(gap -> 1e3 * gap).toArray()));
    }
  }

  private boolean reproduces(DocNode reported, int count, IntToDoubleFunction millis) {
    Double mean = reported.positive();
    double ours =
        IntStream.range(0, count)
            .filter(i -> !failures.get(i))
            .mapToDouble(millis)
            .filter(Double::isFinite)
            .average()
            .orElse(0);
    return mean == null || Math.abs(ours - mean) <= 1e-7 * mean;
  }

  /**
   * A failure need not leave a message, and then looks like a success without a token. The tool's
   * count of successes says how many there are of each.
   */
  private void addSilentFailures(@Nullable Long completed) {
    long silent = size() - failures.cardinality() - Objects.requireNonNullElse(completed, 0L);
    for (int i = 0; i < size() && silent > 0; i++) {
      if (!failures.get(i) && value("output_lens", i) == 0 && value("ttfts", i) == 0) {
        failures.set(i);
        silent--;
      }
    }
  }

  private double latency(int request) {
    double stated = value(columns.containsKey("e2els") ? "e2els" : "latencies", request);
    return 1e3
        * (!Double.isNaN(stated) || gaps.isEmpty()
            ? stated
            : value("ttfts", request) + Arrays.stream(gaps.get(request)).sum());
  }

  private double interTokenLatency(int request) {
    double tokens = value("output_lens", request);
    return tokens > 1
        ? (latency(request) - 1e3 * value("ttfts", request)) / (tokens - 1)
        : Double.NaN;
  }

  private double value(String column, int request) {
    double[] values = columns.get(column);
    return values == null ? Double.NaN : values[request];
  }
}
