package dev.benchstream.ingest.read.aiperf;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.benchstream.ingest.identity.Field;
import dev.benchstream.ingest.identity.Settings;
import dev.benchstream.ingest.identity.Timestamp;
import dev.benchstream.ingest.json.DocNode;
import dev.benchstream.ingest.read.format.Format;
import dev.benchstream.ingest.read.format.Period;
import dev.benchstream.ingest.read.format.ReportedRun;
import dev.benchstream.ingest.read.format.SummaryMetrics;
import dev.benchstream.ingest.read.telemetry.GpuTelemetry;
import dev.benchstream.ingest.read.telemetry.TelemetryDigest;
import dev.benchstream.ingest.record.ErrorNames;
import dev.benchstream.ingest.sanitize.AllowList;
import dev.benchstream.schemas.metric.Distribution;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.run.Finding;
import dev.benchstream.schemas.run.RequestCounts;
import dev.benchstream.schemas.run.Source;
import dev.benchstream.schemas.run.Summary;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The JSON summaries of aiperf and genai-perf, in all their versions. */
public final class NvidiaSummary implements Format {
  static final String AIPERF = "aiperf";
  public static final String GENAI_PERF = "genai-perf";

  private static final Finding UNREADABLE_TIME =
      new Finding(
          "unreadable_time",
          "The summary's start_time is not of the form 2026-03-01T14:30:00, so it was not used. Give --time if the run's time is wrong.");

  private final AllowList allowList =
      NvidiaConfig.allowList("input_config")
          .include(GpuTelemetry.ALLOWED)
          .include(TelemetryDigest.ALLOWED)
          .numbers("* records.*", NvidiaMetrics.STATISTICS)
          .text("* records.*", "unit")
          .text("", "aiperf_version schema_version benchmark_id start_time end_time")
          .numbers(
              "",
              "was_cancelled is_complete checkpoint metadata.submission_valid warmup_metrics.request_count.avg error_summary.count error_summary.error_details.code")
          .names("error_summary.error_details", "type")
          .names("metadata", "submission_invalid_reasons");

  @Override
  public AllowList allowList() {
    return allowList;
  }

  @Override
  public boolean recognises(DocNode document) {
    return blocks(document).entrySet().stream()
            .anyMatch(
                block ->
                    NvidiaMetrics.isResult(block.getKey())
                        && (block.getValue().hasAny("unit") || document.hasAny("input_config")))
        || (document.hasAny("input_config") && !document.at("error_summary").items().isEmpty());
  }

  @Override
  public List<ObjectNode> split(ObjectNode document) {
    return List.of(GpuTelemetry.digested(document));
  }

  private static DocNode blockParent(DocNode document) {
    return document.at("records").json().isObject() ? document.at("records") : document;
  }

  private static Map<String, DocNode> blocks(DocNode document) {
    DocNode parent = blockParent(document);
    Map<String, DocNode> blocks = new TreeMap<>();
    for (Map.Entry<String, JsonNode> field : parent.json().properties()) {
      if (field.getValue().isObject()) {
        blocks.put(field.getKey(), parent.at(field.getKey()));
      }
    }
    return blocks;
  }

  @Override
  public ReportedRun read(DocNode document) {
    boolean aiperf =
        document.hasAny("start_time", "was_cancelled", "error_summary", "aiperf_version", "records")
            || !document.at("input_config").hasAny("model", "model_names", "perf_analyzer");
    DocNode blocks = blockParent(document);
    NvidiaMetrics metrics =
        new NvidiaMetrics(blocks(document), tag -> blocks.at(tag + ".unit").word());
    NvidiaConfig config = new NvidiaConfig(document.at("input_config"), aiperf);
    Settings settings = config.settings().offerAll(TelemetryDigest.labels(document));
    if (!aiperf && "false".equals(settings.text(Field.STREAMING))) {
      // genai-perf repeats the request's latency as its time to first token.
      metrics
          .figures()
          .remove(
              Metric.TIME_TO_FIRST_TOKEN,
              Metric.TIME_TO_SECOND_TOKEN,
              Metric.INTER_TOKEN_LATENCY,
              Metric.OUTPUT_TOKEN_THROUGHPUT_PER_USER);
    } else if (aiperf && metrics.figures().has(Metric.TIME_TO_FIRST_TOKEN)) {
      settings.offer(Field.STREAMING, true, new Source(Source.Kind.FILE, "time_to_first_token"));
    }
    metrics.offerTime(settings);
    Optional<Timestamp> start = Timestamp.parse(document.at("start_time").word());
    settings.offer(Field.TIME, start.orElse(null), document.at("start_time").source());
    Optional<Period> period =
        metrics
            .period()
            .or(
                () ->
                    start.flatMap(
                        from ->
                            Timestamp.parse(document.at("end_time").word())
                                .map(
                                    to ->
                                        new Period(
                                            from,
                                            Duration.between(from.local(), to.local()).abs()))));
    String version = document.at("aiperf_version").text();
    return new ReportedRun(
        aiperf ? AIPERF : GENAI_PERF,
        "unknown".equals(version) ? null : version,
        settings,
        config.plan(),
        summary(document, metrics, config, aiperf),
        period.orElse(null),
        Stream.of(
                Stream.of(UNREADABLE_TIME)
                    .filter(unused -> document.hasAny("start_time") && start.isEmpty()),
                invalidSubmission(document.at("metadata")).stream(),
                metrics.figures().warnings().stream())
            .flatMap(found -> found)
            .toList());
  }

  private static Optional<Finding> invalidSubmission(DocNode metadata) {
    if (!Objects.equals(metadata.at("submission_valid").flag(), false)) {
      return Optional.empty();
    }
    List<String> reasons =
        metadata.at("submission_invalid_reasons").items().stream()
            .limit(5)
            .map(DocNode::word)
            .toList();
    return Optional.of(
        new Finding(
            "submission_invalid",
            "aiperf says that the run does not meet the rules of its scenario"
                + (reasons.isEmpty() ? "" : ": " + String.join(", ", reasons))
                + ". Do not set it beside other results of that scenario; aiperf's log has the details."));
  }

  private static Summary summary(
      DocNode document, NvidiaMetrics metrics, NvidiaConfig config, boolean aiperf) {
    Map<String, Long> errors = new TreeMap<>();
    long cancelled = 0;
    for (DocNode error : document.at("error_summary").items()) {
      String code = error.at("error_details.code").word();
      String type = error.at("error_details.type").word();
      long count = Objects.requireNonNullElse(error.at("count").count(), 1L);
      if (ErrorNames.isIntended(code, type)) {
        cancelled += count;
      } else {
        errors.merge(ErrorNames.of(code, type), count, Long::sum);
      }
    }
    Long unsuccessful = metrics.count("error_request_count");
    long failed =
        unsuccessful != null
            ? Math.max(0, unsuccessful - cancelled)
            : errors.values().stream().mapToLong(n -> n).sum();
    boolean reportsErrors =
        aiperf && (unsuccessful != null || document.hasAny("error_summary", "was_cancelled"));
    Long warmup = document.at("warmup_metrics.request_count.avg").count();
    RequestCounts counts =
        new RequestCounts(
            metrics.successes(),
            reportsErrors ? failed : null,
            reportsErrors ? cancelled : null,
            warmup != null ? warmup : config.plan().warmupRequests());
    boolean stopped =
        document.at("was_cancelled").isTrue()
            || document.at("checkpoint").isTrue()
            || Objects.equals(document.at("is_complete").flag(), false);
    Double length = metrics.figures().average(Metric.OUTPUT_SEQUENCE_LENGTH);
    Long ok = counts.ok();
    Map<String, Distribution> figures =
        TelemetryDigest.metrics(document, length == null || ok == null ? null : length * ok);
    metrics.addCustom();
    figures.putAll(metrics.figures().all());
    return new Summary(fingerprint(document, config), figures, counts, errors, stopped, false);
  }

  private static String fingerprint(DocNode document, NvidiaConfig config) {
    DocNode blocks = blockParent(document);
    String layout =
        Stream.of(
                "records",
                "input_config.phases",
                "input_config.loadgen",
                "input_config.perf_analyzer")
            .filter(document::hasAny)
            .findFirst()
            .orElse("flat");
    DocNode start =
        DocNode.root(TextNode.valueOf(document.at("start_time").word().replace(' ', 'T')));
    return SummaryMetrics.fingerprint(
        layout,
        document.at("benchmark_id"),
        start,
        config.firstModel(),
        config.concurrency(),
        blocks.at("request_latency.avg"),
        blocks.first("time_to_first_token.avg", "ttft.avg"),
        blocks.at("request_throughput.avg"),
        blocks.at("output_token_throughput.avg"));
  }
}
