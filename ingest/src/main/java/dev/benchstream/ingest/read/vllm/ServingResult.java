package dev.benchstream.ingest.read.vllm;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.benchstream.ingest.json.DocNode;
import dev.benchstream.ingest.read.format.Format;
import dev.benchstream.ingest.read.format.ReportedRun;
import dev.benchstream.ingest.read.format.SummaryMetrics;
import dev.benchstream.ingest.sanitize.AllowList;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.metric.SoundnessFigure;
import dev.benchstream.schemas.metric.Stat;
import dev.benchstream.schemas.run.Finding;
import dev.benchstream.schemas.run.Ids;
import dev.benchstream.schemas.run.Plan;
import dev.benchstream.schemas.run.RequestCounts;
import dev.benchstream.schemas.run.Summary;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The results of {@code vllm bench serve} and of its descendants in SGLang and TensorRT-LLM. Their
 * {@code tpot} is our inter-token latency, and their {@code itl} is our inter-chunk latency.
 */
public final class ServingResult implements Format {
  private static final Finding CRASHED =
      new Finding(
          Finding.ALL_FAILED,
          "The log shows the benchmark's arguments but no result, so it crashed, was killed or is"
              + " still running. Check the log, and that the server was up.");

  private static final List<String> FINGERPRINT =
      List.of(
          "date",
          "model_id",
          "max_concurrency",
          "duration",
          "completed",
          "mean_ttft_ms",
          "output_throughput");

  private static final Map<String, Metric> LATENCIES =
      new TreeMap<>(
          Map.of(
              "ttft",
              Metric.TIME_TO_FIRST_TOKEN,
              "tpot",
              Metric.INTER_TOKEN_LATENCY,
              "itl",
              Metric.INTER_CHUNK_LATENCY,
              "e2el",
              Metric.REQUEST_LATENCY,
              "e2e_latency",
              Metric.REQUEST_LATENCY));

  /** What speculative decoding adds, and two names that vLLM's --metadata is likely to. */
  private static final List<String> CUSTOM =
      List.of(
          "spec_decode_acceptance_rate",
          "spec_decode_acceptance_length",
          "accept_length",
          "acceptance_rate",
          "accuracy");

  private final AllowList allowList =
      new AllowList()
          .numbers("", String.join(" ", CUSTOM))
          .include(ServingSettings.ALLOWED)
          .numbers(
              "",
              "num_prompts duration completed failed total_input_tokens total_output_tokens request_throughput"
                  + " input_throughput output_throughput total_token_throughput total_throughput request_goodput request_goodput:"
                  + " total_output_tokens_retokenized max_concurrent_requests console")
          .names("crash", "id tool")
          .keys("", "user_throughput avg_decoded_tokens_per_iter")
          .numbers(
              "",
              LATENCIES.keySet().stream()
                  .flatMap(
                      name ->
                          Stream.concat(
                              Stream.of("median_" + name + "_ms"),
                              Arrays.stream(Stat.values()).map(stat -> key(stat, name))))
                  .collect(Collectors.joining(" ")));

  private static String key(Stat stat, String latency) {
    return (stat == Stat.AVG ? "mean" : stat.word()) + "_" + latency + "_ms";
  }

  @Override
  public AllowList allowList() {
    return allowList;
  }

  @Override
  public boolean recognises(DocNode document) {
    return document.hasAny("mean_ttft_ms", "crash.id")
        || (document.hasAny("completed")
            && document.hasAny("duration")
            && document.hasAny("mean_e2el_ms", "mean_e2e_latency_ms", "model_id", "console"));
  }

  /** A log has its settings in its arguments, and all of its results are text. */
  @Override
  public List<ObjectNode> split(ObjectNode document) {
    return List.of(
        document.has("console") ? document.deepCopy().without(ServingSettings.SAVED) : document);
  }

  @Override
  public ReportedRun read(DocNode document) {
    boolean crashed = document.hasAny("crash.id");
    Long completed = document.at("completed").count();
    Long asked = document.at("num_prompts").count();
    Long failed = document.at("failed").count();
    if (failed == null && asked != null && completed != null) {
      failed = Math.max(0, asked - completed);
    }
    Summary summary =
        new Summary(
            fingerprint(document),
            figures(document, completed).all(),
            new RequestCounts(completed, failed, null, null),
            Map.of(),
            false,
            document.at("console").isTrue());
    boolean streamed =
        crashed ? ServingSettings.generatesText(document) : document.hasAny("mean_ttft_ms");
    Boolean streaming = isUnstreamed(document) ? Boolean.FALSE : streamed ? Boolean.TRUE : null;
    return new ReportedRun(
        tool(document),
        null,
        ServingSettings.of(document, streaming),
        crashed ? Plan.UNKNOWN : ServingSettings.plan(document),
        summary,
        null,
        crashed ? List.of(CRASHED) : List.of());
  }

  private static String tool(DocNode document) {
    boolean trtllm =
        document.hasAny("user_throughput", "avg_decoded_tokens_per_iter")
            || document.at("crash.tool").word().equals("trtllm");
    return trtllm ? "trtllm" : isSglang(document) ? "sglang" : "vllm";
  }

  public static boolean isSglang(DocNode document) {
    return document.hasAny("total_output_tokens_retokenized", "mean_e2e_latency_ms")
        || document.at("crash.tool").word().equals("sglang");
  }

  static String fingerprint(DocNode document) {
    return document.hasAny("crash.id")
        ? SummaryMetrics.fingerprint("crash", document.at("crash.id"))
        : SummaryMetrics.fingerprint(
            "serving", FINGERPRINT.stream().map(document::at).toArray(DocNode[]::new));
  }

  /** A saved result, with the settings that only its log shows. It keeps its id. */
  public static ObjectNode completed(ObjectNode saved, ObjectNode log) {
    ObjectNode merged = log.deepCopy().remove(FINGERPRINT);
    merged.remove("console");
    return merged.setAll(saved);
  }

  /** A crash whose id also depends on the occasion. */
  public static ObjectNode crashedOn(ObjectNode crash, String occasion) {
    ObjectNode copy = crash.deepCopy();
    copy.withObjectProperty("crash")
        .put("id", "c" + Ids.of(crash.at("/crash/id").asText(), occasion));
    return copy;
  }

  private static SummaryMetrics figures(DocNode document, @Nullable Long completed) {
    SummaryMetrics figures = new SummaryMetrics();
    figures.add(Metric.BENCHMARK_DURATION, document.at("duration").positive());
    // With nothing to measure these tools write zeros.
    if (completed != null && completed == 0) {
      return figures;
    }
    LATENCIES.forEach(
        (name, metric) -> {
          // Replies that were decoded, but never had a first token, are a fault and must show.
          if (!Objects.equals(document.at(key(Stat.AVG, name)).number(), 0.0)
              || (name.equals("ttft") && document.at("mean_tpot_ms").positive() != null)) {
            figures.add(
                metric,
                null,
                stat ->
                    stat == Stat.P50
                        ? document.first("median_" + name + "_ms", key(stat, name))
                        : document.at(key(stat, name)),
                value -> value);
          }
        });
    figures.add(Metric.REQUEST_THROUGHPUT, document.at("request_throughput").number());
    figures.add(Metric.INPUT_TOKEN_THROUGHPUT, document.at("input_throughput").number());
    figures.add(Metric.OUTPUT_TOKEN_THROUGHPUT, document.at("output_throughput").number());
    figures.add(
        Metric.TOTAL_TOKEN_THROUGHPUT,
        document.first("total_token_throughput", "total_throughput").number());
    figures.add(Metric.GOODPUT, document.first("request_goodput", "request_goodput:").number());
    figures.add(Metric.INPUT_SEQUENCE_LENGTH, each(document.at("total_input_tokens"), completed));
    figures.add(Metric.OUTPUT_SEQUENCE_LENGTH, each(document.at("total_output_tokens"), completed));
    // SGLang counts no input in conversations.
    if (Objects.equals(document.at("total_input_tokens").number(), 0.0)) {
      figures.remove(
          Metric.INPUT_SEQUENCE_LENGTH,
          Metric.INPUT_TOKEN_THROUGHPUT,
          Metric.TOTAL_TOKEN_THROUGHPUT);
    }
    if (isUnstreamed(document)) {
      figures.remove(
          Metric.TIME_TO_FIRST_TOKEN, Metric.INTER_TOKEN_LATENCY, Metric.INTER_CHUNK_LATENCY);
    }
    figures.note(SoundnessFigure.PEAK_IN_FLIGHT, document.at("max_concurrent_requests").positive());
    for (String name : CUSTOM) {
      figures.addCustom(
          name,
          "",
          stat -> stat == Stat.AVG ? document.at(name) : document.at(name).at(stat.word()));
    }
    // Older publishers send only that the count is there.
    DocNode retokenized = document.at("total_output_tokens_retokenized");
    figures.note(
        SoundnessFigure.RETOKENIZED_LENGTH,
        retokenized.json().isNumber() ? each(retokenized, completed) : null);
    return figures;
  }

  private static @Nullable Double each(DocNode total, @Nullable Long requests) {
    Double sum = total.number();
    return sum == null || requests == null ? null : sum / requests;
  }

  /** SGLang then gives each reply's latency as its TTFT, as it does for replies of one token. */
  static boolean isUnstreamed(DocNode document) {
    Double firstToken = document.at("mean_ttft_ms").positive();
    Double latency = document.at("mean_e2e_latency_ms").positive();
    Double length = each(document.at("total_output_tokens"), document.at("completed").count());
    return document.at("disable_stream").isTrue()
        || document.at("non_streaming").isTrue()
        || (firstToken != null
            && latency != null
            && Math.abs(latency - firstToken) <= 1e-3 * latency
            && document.at("mean_itl_ms").positive() == null
            && length != null
            && length > 1);
  }

  @Override
  public Optional<String> requestsKey() {
    return Optional.of("ttfts");
  }

  @Override
  public void cutRequests(JsonParser parser, List<ObjectNode> runs, RequestSink sink)
      throws IOException {
    ServingArrays arrays = ServingArrays.read(parser);
    arrays.cut(DocNode.root(runs.get(0)), sink);
    if (arrays.size() > 0) {
      runs.get(0).putIfAbsent("num_prompts", LongNode.valueOf(arrays.size()));
    }
  }
}
