package dev.benchstream.ingest.read.telemetry;

import static dev.benchstream.ingest.read.telemetry.TelemetryDigest.number;

import com.fasterxml.jackson.core.JsonParser;
import dev.benchstream.ingest.json.DocNode;
import dev.benchstream.ingest.sanitize.AllowList;
import dev.benchstream.schemas.metric.Telemetry;
import dev.benchstream.schemas.text.UserError;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;

/**
 * Digests aiperf's export of the server's Prometheus metrics, which has a series for each engine,
 * rank and endpoint. An engine's own metric comes before Dynamo's.
 */
public final class ServerMetrics {
  private static final String KV_CACHE =
      "vllm:kv_cache_usage_perc vllm:gpu_cache_usage_perc sglang:token_usage trtllm_kv_cache_utilization"
          + " dynamo_component_gpu_cache_usage_percent";
  private static final String PREEMPTED = "vllm:num_preemptions sglang:num_retracted_requests";
  private static final String PAUSED = "trtllm_num_paused_requests";
  private static final String QUEUE_TIME =
      "vllm:request_queue_time_seconds sglang:queue_time_seconds trtllm_request_queue_time_seconds";
  private static final String WAITING =
      "vllm:num_requests_waiting sglang:num_queue_reqs trtllm_num_requests_waiting dynamo_frontend_queued_requests";
  private static final String HITS = "vllm:prefix_cache_hits vllm:gpu_prefix_cache_hits";

  // SGLang's own cache_hit_rate is that of its last batch, and 0 while it decodes.
  private static final String CACHED = "sglang:cached_tokens";
  private static final String PROMPTED = "sglang:prompt_tokens";
  private static final String QUERIES = "vllm:prefix_cache_queries vllm:gpu_prefix_cache_queries";
  private static final String HIT_RATE =
      "trtllm_kv_cache_hit_rate dynamo_component_router_kv_hit_rate";
  private static final String ACCEPTED =
      "vllm:spec_decode_num_accepted_tokens trtllm_spec_decode_num_accepted_tokens";
  private static final String DRAFTED =
      "vllm:spec_decode_num_draft_tokens trtllm_spec_decode_num_draft_tokens";
  private static final String ACCEPT_RATE = "sglang:spec_accept_rate";

  private static final AllowList FIELDS =
      new AllowList()
          .text("", "benchmark_id")
          .numbers(
              Arrays.stream(
                      String.join(
                              " ",
                              KV_CACHE,
                              PREEMPTED,
                              PAUSED,
                              QUEUE_TIME,
                              WAITING,
                              HITS,
                              QUERIES,
                              CACHED,
                              PROMPTED,
                              HIT_RATE,
                              ACCEPTED,
                              DRAFTED,
                              ACCEPT_RATE)
                          .split(" "))
                  .map(name -> "metrics." + name + ".series.stats")
                  .collect(Collectors.joining(" ")),
              "avg max total sum count");

  private final DocNode metrics;

  private ServerMetrics(DocNode metrics) {
    this.metrics = metrics;
  }

  /** Throws {@link UserError} if the export is not that of the run with this summary. */
  public static TelemetryDigest read(JsonParser parser, DocNode summary) throws IOException {
    parser.nextToken();
    DocNode export = DocNode.root(FIELDS.filter(parser));
    String own = summary.at("benchmark_id").word();
    String named = export.at("benchmark_id").word();
    if (!own.isEmpty() && !named.isEmpty() && !own.equals(named)) {
      throw new UserError("its benchmark_id is another run's");
    }
    return new ServerMetrics(export.at("metrics")).digest();
  }

  private TelemetryDigest digest() {
    TelemetryDigest digest = new TelemetryDigest();
    digest.put(Telemetry.KV_CACHE_USAGE, most(KV_CACHE, "avg"), most(KV_CACHE, "max"));
    digest.put(Telemetry.WAITING_REQUESTS, most(WAITING, "avg"), most(WAITING, "max"));
    digest.put(Telemetry.PREEMPTIONS, sum(PREEMPTED, "total"), Double.NaN);
    digest.put(Telemetry.PREEMPTIONS, most(PAUSED, "avg"), most(PAUSED, "max"));
    digest.put(
        Telemetry.QUEUE_TIME, 1e3 * sum(QUEUE_TIME, "sum") / sum(QUEUE_TIME, "count"), Double.NaN);
    digest.put(
        Telemetry.PREFIX_CACHE_HIT_RATE, sum(HITS, "total") / sum(QUERIES, "total"), Double.NaN);
    digest.put(
        Telemetry.PREFIX_CACHE_HIT_RATE, sum(CACHED, "total") / sum(PROMPTED, "total"), Double.NaN);
    digest.put(Telemetry.PREFIX_CACHE_HIT_RATE, most(HIT_RATE, "avg"), Double.NaN);
    digest.put(
        Telemetry.SPECULATIVE_ACCEPTANCE,
        sum(ACCEPTED, "total") / sum(DRAFTED, "total"),
        Double.NaN);
    // SGLang reports 0 when it does not speculate.
    double accepted = most(ACCEPT_RATE, "avg");
    digest.put(Telemetry.SPECULATIVE_ACCEPTANCE, accepted > 0 ? accepted : Double.NaN, Double.NaN);
    return digest;
  }

  private double sum(String names, String statistic) {
    return values(names, statistic).reduce(Double::sum).orElse(Double.NaN);
  }

  private double most(String names, String statistic) {
    return values(names, statistic).max().orElse(Double.NaN);
  }

  private DoubleStream values(String names, String statistic) {
    return Arrays.stream(names.split(" "))
        .map(name -> metrics.at(name + ".series").items())
        .filter(series -> !series.isEmpty())
        .limit(1)
        .flatMap(List::stream)
        .mapToDouble(series -> number(series.at("stats." + statistic)))
        .filter(Double::isFinite);
  }
}
