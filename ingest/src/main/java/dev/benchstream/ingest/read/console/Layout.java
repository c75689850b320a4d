package dev.benchstream.ingest.read.console;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** How a tool prints its results, and where its JSON has each line's value. */
enum Layout {
  SERVING(
      "Serving Benchmark Result ==",
      "={20}",
      "duration",
      """
      Backend = backend
      Traffic request rate = request_rate
      Request rate configured (RPS) = rounded_request_rate
      Max request concurrency = max_concurrency
      Max reqeuest concurrency = max_concurrency
      Maximum request concurrency = max_concurrency
      Total requests = num_prompts
      Successful requests = completed
      Failed requests = failed
      Benchmark duration (s) = duration
      Total input tokens = total_input_tokens
      Total generated tokens = total_output_tokens
      Total generated tokens (retokenized) = total_output_tokens_retokenized
      Request throughput (req/s) = request_throughput
      Request goodput (req/s) = request_goodput
      Input token throughput (tok/s) = input_throughput
      Output token throughput (tok/s) = output_throughput
      Total token throughput (tok/s) = total_token_throughput
      Total Token throughput (tok/s) = total_token_throughput
      User throughput (tok/s) = user_throughput
      Peak concurrent requests = max_concurrent_requests
      Acceptance rate (%) = spec_decode_acceptance_rate
      Acceptance length = spec_decode_acceptance_length
      Accept length = accept_length
      """,
      "(Mean|Median|Std|Min|Max|P\\d\\d?) (TTFT|TPOT|ITL|E2EL|E2E Latency) \\(ms\\)") {
    @Override
    String statistic(String first, String second) {
      return (first + "_" + second.replace(' ', '_') + "_ms").toLowerCase(Locale.ROOT);
    }
  },
  TRTLLM_BENCH(
      "= (PYTORCH BACKEND|ENGINE DETAILS|AUTODEPLOY BACKEND)",
      "Number of Sequences:",
      "performance.total_latency_ms",
      """
      Model = engine.model
      TensorRT-LLM Version = engine.version
      TensorRT LLM Version = engine.version
      KV Cache Dtype = engine.kv_cache_dtype
      Quantization = engine.quantization
      TP Size = world_info.tp_size
      PP Size = world_info.pp_size
      EP Size = world_info.ep_size
      Max Runtime Batch Size = world_info.max_batch_size
      Max Runtime Tokens = world_info.max_num_tokens
      Number of requests = request_info.num_requests
      Average Input Length (tokens) = request_info.avg_input_length
      Average Output Length (tokens) = request_info.avg_output_length
      Request Throughput (req/sec) = performance.request_throughput_req_s
      Total Output Throughput (tokens/sec) = performance.system_output_throughput_tok_s
      Total Token Throughput (tokens/sec) = performance.system_total_throughput_tok_s
      Total Latency (ms) = performance.total_latency_ms
      Average request latency (ms) = performance.avg_request_latency_ms
      Average time-to-first-token [TTFT] (ms) = streaming_metrics.avg_ttft_ms
      Average time-per-output-token [TPOT] (ms) = streaming_metrics.avg_tpot_ms
      Dataset Path = dataset.dataset_path
      """,
      "\\[(Latency|TTFT|TPOT)] (MINIMUM|MAXIMUM|P\\d\\d) *") {
    @Override
    String statistic(String first, String second) {
      return (first.equals("Latency")
              ? "performance.request_latency_percentiles_ms." + second
              : "streaming_metrics." + first + "_percentiles." + second)
          .toLowerCase(Locale.ROOT);
    }
  };

  /** A value, and its dotted path in the tool's JSON. */
  record Entry(String path, String value) {}

  private final Pattern first;
  private final Pattern last;
  private final String duration;
  private final Pattern entry;

  @SuppressWarnings("ImmutableEnumChecker") // It is unmodifiable.
  private final Map<String, String> paths;

  /** {@code statistics} matches the labels of percentiles and their like, with two groups. */
  Layout(String first, String last, String duration, String labels, String statistics) {
    this.first = Pattern.compile(first);
    this.last = Pattern.compile(last);
    this.duration = duration;
    paths =
        labels
            .lines()
            .map(line -> line.split(" = "))
            .collect(Collectors.toUnmodifiableMap(pair -> pair[0], pair -> pair[1]));
    String named = paths.keySet().stream().map(Pattern::quote).collect(Collectors.joining("|"));
    entry = Pattern.compile("(?<![A-Za-z])(?:(" + named + ")|" + statistics + "):\\s*(\\S+)");
  }

  abstract String statistic(String first, String second);

  static Optional<Layout> openedBy(String line) {
    return Arrays.stream(values()).filter(layout -> layout.first.matcher(line).find()).findFirst();
  }

  boolean isClosedBy(String line) {
    return last.matcher(line).find();
  }

  /** The path of the figure without which a block is no result. */
  String duration() {
    return duration;
  }

  /** Whatever a CI system or a launcher put before the label is passed over. */
  Optional<Entry> entry(String line) {
    Matcher match = entry.matcher(line);
    if (!match.find()) {
      return Optional.empty();
    }
    String path =
        match.group(1) != null
            ? paths.get(match.group(1))
            : statistic(match.group(2), match.group(3));
    return Optional.of(new Entry(requireNonNull(path), match.group(4)));
  }
}
