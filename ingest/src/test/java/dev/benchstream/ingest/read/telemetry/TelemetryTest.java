package dev.benchstream.ingest.read.telemetry;

import static dev.benchstream.ingest.Published.write;
import static dev.benchstream.ingest.Samples.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.benchstream.ingest.Published;
import dev.benchstream.ingest.Samples;
import dev.benchstream.schemas.text.Text;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TelemetryTest {
  private static final String SUMMARY = "profile_export_aiperf.json";
  private static final String EXPORT = "server_metrics_export.json";

  @TempDir Path root;

  /** Three replies of 100 tokens. */
  private static String summary(String more) {
    return json("{'benchmark_id':'b1','output_sequence_length':{'unit':'tokens','avg':100}," + more)
        + Samples.aiperf(Samples.PHASES).substring(1);
  }

  private static String gpu(int index, String metrics) {
    return "'gpu_"
        + index
        + "':{'gpu_index':"
        + index
        + ",'gpu_name':'H100','gpu_uuid':'SECRET"
        + index
        + "','hostname':'SECRET','metrics':{"
        + metrics
        + "}}";
  }

  private static String metric(String name, String... stats) {
    return Arrays.stream(stats)
        .map(
            each ->
                "{'endpoint_url':'SECRET','labels':{'model_name':'SECRET'},'stats':{" + each + "}}")
        .collect(Collectors.joining(",", "'" + name + "':{'series':[", "]}"));
  }

  private static String export(String id, String... metrics) {
    return json(
        "{'benchmark_id':'" + id + "','summary':{},'metrics':{" + String.join(",", metrics) + "}}");
  }

  /** Each figure as its mean, and its maximum if it has one. */
  private Map<String, String> figures() {
    Published published = Published.of(root);
    assertThat(published.exposed()).doesNotContain(Samples.SECRET);
    Map<String, String> figures = new TreeMap<>();
    published
        .only()
        .summary()
        .metrics()
        .forEach(
            (key, figure) -> {
              if (key.startsWith("telemetry.")) {
                figures.put(
                    key.substring("telemetry.".length()),
                    Text.number(figure.avg())
                        + (figure.max() == null ? "" : " " + Text.number(figure.max())));
              }
            });
    return figures;
  }

  @Test
  void gpusAreSummedOnceEachAndTheirHostsStayBehind() {
    String metrics =
        "'nvidia_power_usage':{'avg':300},'nvidia_energy_consumption':{'avg':0.003},'nvidia_gpu_utilization':{'avg':90,'max':99},"
            + "'nvidia_power_violation':{'avg':500000}";
    String both =
        gpu(0, metrics + ",'nvidia_temperature':{'avg':70}")
            + ","
            + gpu(1, metrics.replace(":90", ":50"));
    write(
        root,
        SUMMARY,
        summary(
            "'telemetry_data':{'endpoints':{'SECRET:9400':{'gpus':{"
                + both
                + "}},'SECRET:9401':{'gpus':{"
                + both
                + "}}}},"));

    assertThat(figures())
        .isEqualTo(
            Map.of(
                "gpu_power",
                "600",
                "gpu_energy",
                "6000",
                "energy_per_token",
                "20",
                "gpu_utilization",
                "0.7 0.99",
                "gpu_throttling",
                "1000000"));
    assertThat(Published.of(root).only().description().labels()).containsEntry("gpu_name", "H100");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "'telemetry_data':{'endpoints':{'h':{'gpus':{'gpu_0':{'metrics':{'gpu_power_usage':{'avg':300},'energy_consumption':{'avg':32.5,'min':32.5,'max':32.503}}}}}}},",
        "'telemetry_stats':{'gpu_power_usage':{'unit':'W','0':{'avg':100},'1':{'avg':200}},'energy_consumption':{'0':{'avg':9,'min':9,'max':9.001},'1':{'avg':5,'min':5,'max':5.002}}},"
      })
  void lifetimeReadingsOfACounterGiveItsIncrease(String telemetry) {
    write(root, SUMMARY, summary(telemetry));

    assertThat(figures())
        .isEqualTo(Map.of("gpu_power", "300", "gpu_energy", "3000", "energy_per_token", "10"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "null",
        "'SECRET'",
        "[1,[2]]",
        "{'endpoints':{}}",
        "{'endpoints':{'a':3,'b':{'gpus':{'g':{'metrics':{'amd_power':{'avg':'SECRET'}}}}}}}"
      })
  void oddTelemetryGivesNoFigureAndCostsNoRun(String telemetry) {
    write(
        root,
        SUMMARY,
        summary("'telemetry_data':" + telemetry + ",'telemetry_stats':" + telemetry + ","));

    assertThat(figures()).isEmpty();
  }

  @Test
  void countersAreAddedBeforeTheyAreDividedAndGaugesTakeTheirMost() {
    write(root, SUMMARY, summary(""));
    write(
        root,
        EXPORT,
        export(
            "b1",
            metric("vllm:kv_cache_usage_perc", "'avg':0.3,'max':0.9", "'avg':0.5,'max':0.6"),
            metric("dynamo_component_gpu_cache_usage_percent", "'avg':1,'max':1"),
            metric("vllm:num_preemptions", "'total':30", "'total':10"),
            metric("vllm:request_queue_time_seconds", "'sum':1,'count':10", "'sum':3,'count':90"),
            metric("vllm:prefix_cache_hits", "'total':90", "'total':10"),
            metric("vllm:prefix_cache_queries", "'total':100", "'total':900"),
            metric("vllm:spec_decode_num_accepted_tokens", "'total':0"),
            metric("vllm:spec_decode_num_draft_tokens", "'total':0")));

    assertThat(figures())
        .isEqualTo(
            Map.of(
                "kv_cache_usage",
                "0.5 0.9",
                "preemptions",
                "40",
                "queue_time",
                "40",
                "prefix_cache_hit_rate",
                "0.1"));
  }

  @ParameterizedTest
  @CsvSource({
    "sglang:token_usage,kv_cache_usage",
    "trtllm_kv_cache_utilization,kv_cache_usage",
    "dynamo_component_gpu_cache_usage_percent,kv_cache_usage",
    "sglang:num_retracted_requests,preemptions",
    "trtllm_num_paused_requests,preemptions",
    "sglang:num_queue_reqs,waiting_requests",
    "trtllm_kv_cache_hit_rate,prefix_cache_hit_rate",
    "sglang:spec_accept_rate,speculative_acceptance"
  })
  void everyEngineHasTheSameNames(String theirs, String ours) {
    write(root, "night.json", summary(""));
    write(root, "night_server_metrics.json", export("b1", metric(theirs, "'avg':0.5,'total':0.5")));

    assertThat(figures()).isEqualTo(Map.of(ours, "0.5"));
  }

  @Test
  void sglangsHitRateComesFromItsCountersAndNeverFromItsGauge() {
    String gauge = metric("sglang:cache_hit_rate", "'avg':0.02");
    write(root, SUMMARY, summary(""));
    write(root, EXPORT, export("b1", gauge));
    assertThat(figures()).isEmpty();

    write(
        root,
        EXPORT,
        export(
            "b1",
            gauge,
            metric("sglang:cached_tokens", "'total':500", "'total':250"),
            metric("sglang:prompt_tokens", "'total':1000")));
    assertThat(figures()).isEqualTo(Map.of("prefix_cache_hit_rate", "0.75"));
  }

  @Test
  void aBrokenOrStaleExportOnlyWarns() {
    String stale = export("b0", metric("vllm:num_preemptions", "'total':30"));
    write(root, SUMMARY, summary(""));
    for (String export : List.of(stale, stale.replace("b0", "b1").substring(0, 90), "")) {
      write(root, EXPORT, export);

      assertThat(figures()).isEmpty();
      assertThat(Published.of(root).only().findings()).containsExactly("unreadable_telemetry");
    }
  }
}
