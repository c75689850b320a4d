package dev.benchstream.ingest.read.trtllm;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.benchstream.ingest.identity.Field;
import dev.benchstream.ingest.identity.Settings;
import dev.benchstream.ingest.identity.SettingsTable;
import dev.benchstream.ingest.json.DocNode;
import dev.benchstream.ingest.read.format.Format;
import dev.benchstream.ingest.read.format.Period;
import dev.benchstream.ingest.read.format.ReportedRun;
import dev.benchstream.ingest.read.format.SummaryMetrics;
import dev.benchstream.ingest.sanitize.AllowList;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.run.Ids;
import dev.benchstream.schemas.run.Plan;
import dev.benchstream.schemas.run.RequestCounts;
import dev.benchstream.schemas.run.Summary;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What {@code trtllm-bench --report_json} writes. It names neither its load nor any failures. */
public final class TrtllmBenchReport implements Format {
  private static final String TOOL = "trtllm-bench";
  private static final SettingsTable TABLE = SettingsTable.of(TOOL);

  private final AllowList allowList =
      TABLE
          .allowList(path -> path)
          .unlisted("engine", "engine", TABLE.listed())
          .unlisted("world_info", "world_info", TABLE.listed())
          .text("", "engine.model date")
          .fileNames("", "dataset.dataset_path")
          .numbers("request_info", "num_requests avg_input_length avg_output_length")
          .numbers(
              "performance",
              "total_latency_ms avg_request_latency_ms request_throughput_req_s"
                  + " system_output_throughput_tok_s system_total_throughput_tok_s")
          .numbers("streaming_metrics", "avg_ttft_ms avg_tpot_ms")
          .numbers(
              "performance.request_latency_percentiles_ms streaming_metrics.ttft_percentiles"
                  + " streaming_metrics.tpot_percentiles dataset.isl_stats dataset.osl_stats",
              "minimum maximum p50 p90 p95 p99");

  @Override
  public AllowList allowList() {
    return allowList;
  }

  @Override
  public boolean recognises(DocNode document) {
    return document.hasAny("performance.total_latency_ms") && document.hasAny("request_info");
  }

  @Override
  public ReportedRun read(DocNode document) {
    Long requests = document.at("request_info.num_requests").count();
    SummaryMetrics figures = figures(document, requests);
    Summary summary =
        new Summary(
            fingerprint(document),
            figures.all(),
            new RequestCounts(requests, null, null, null),
            Map.of(),
            false,
            false);
    DocNode model = document.at("engine.model");
    DocNode dataset = document.at("dataset.dataset_path");
    Settings settings =
        TABLE
            .read(document)
            .offerAll(
                TABLE.unlisted(
                    DocNode.root(
                        document.json().<ObjectNode>deepCopy().retain("engine", "world_info")),
                    false))
            .offer(Field.MODEL, model)
            .offer(Field.DATASET, dataset)
            .offer(
                Field.STREAMING,
                document.hasAny("streaming_metrics"),
                document.at("streaming_metrics").source());
    offerLength(
        settings,
        Field.INPUT_TOKENS,
        document.at("dataset.isl_stats"),
        document.at("request_info.avg_input_length"));
    offerLength(
        settings,
        Field.OUTPUT_TOKENS,
        document.at("dataset.osl_stats"),
        document.at("request_info.avg_output_length"));
    Period.offerStart(settings, document.at("date"), figures.average(Metric.BENCHMARK_DURATION));
    return new ReportedRun(
        TOOL, document.at("engine.version").text(), settings, Plan.UNKNOWN, summary, null);
  }

  /** Only a fixed length: the mean of drawn ones differs each time that the data set is made. */
  private static void offerLength(Settings settings, Field field, DocNode asked, DocNode measured) {
    Double least = (asked.exists() ? asked.at("minimum") : measured).positive();
    Double most = (asked.exists() ? asked.at("maximum") : measured).positive();
    if (least != null && least.equals(most) && least == Math.rint(least)) {
      settings.offer(field, least, (asked.exists() ? asked : measured).source());
    }
  }

  private static SummaryMetrics figures(DocNode document, @Nullable Long requests) {
    DocNode performance = document.at("performance");
    DocNode streaming = document.at("streaming_metrics");
    SummaryMetrics figures = new SummaryMetrics();
    add(
        figures,
        Metric.REQUEST_LATENCY,
        requests,
        performance.at("avg_request_latency_ms"),
        performance.at("request_latency_percentiles_ms"));
    add(
        figures,
        Metric.TIME_TO_FIRST_TOKEN,
        requests,
        streaming.at("avg_ttft_ms"),
        streaming.at("ttft_percentiles"));
    if (streaming.at("avg_tpot_ms").positive() != null) {
      add(
          figures,
          Metric.INTER_TOKEN_LATENCY,
          requests,
          streaming.at("avg_tpot_ms"),
          streaming.at("tpot_percentiles"));
    }
    Double millis = performance.at("total_latency_ms").positive();
    figures.add(Metric.BENCHMARK_DURATION, millis == null ? null : millis / 1e3);
    figures.add(Metric.REQUEST_THROUGHPUT, performance.at("request_throughput_req_s").number());
    figures.add(
        Metric.OUTPUT_TOKEN_THROUGHPUT, performance.at("system_output_throughput_tok_s").number());
    figures.add(
        Metric.TOTAL_TOKEN_THROUGHPUT, performance.at("system_total_throughput_tok_s").number());
    figures.add(
        Metric.INPUT_SEQUENCE_LENGTH, document.at("request_info.avg_input_length").positive());
    figures.add(
        Metric.OUTPUT_SEQUENCE_LENGTH, document.at("request_info.avg_output_length").number());
    return figures;
  }

  private static void add(
      SummaryMetrics figures,
      Metric metric,
      @Nullable Long count,
      DocNode mean,
      DocNode percentiles) {
    figures.add(
        metric,
        count,
        stat ->
            switch (stat) {
              case AVG -> mean;
              case MIN -> percentiles.at("minimum");
              case MAX -> percentiles.at("maximum");
              default -> percentiles.at(stat.word());
            },
        value -> value);
  }

  /** To the four decimals that it prints, so that a report and its log are one run. */
  private static String fingerprint(DocNode document) {
    Stream<String> figures =
        Stream.of("total_latency_ms", "avg_request_latency_ms", "system_output_throughput_tok_s")
            .map(
                name ->
                    Objects.requireNonNullElse(document.at("performance." + name).number(), 0.0))
            .map(
                value -> new BigDecimal(value).setScale(4, RoundingMode.HALF_EVEN).toPlainString());
    return Ids.of(
        Stream.concat(Stream.of(TOOL, document.at("engine.model").word()), figures)
            .toArray(String[]::new));
  }
}
