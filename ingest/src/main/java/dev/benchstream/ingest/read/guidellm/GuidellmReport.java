package dev.benchstream.ingest.read.guidellm;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.benchstream.ingest.identity.Field;
import dev.benchstream.ingest.identity.Settings;
import dev.benchstream.ingest.json.DocNode;
import dev.benchstream.ingest.json.LenientJson;
import dev.benchstream.ingest.read.format.Documents;
import dev.benchstream.ingest.read.format.Format;
import dev.benchstream.ingest.read.format.ReportedRun;
import dev.benchstream.ingest.read.format.SummaryMetrics;
import dev.benchstream.ingest.record.RecordLine;
import dev.benchstream.ingest.sanitize.AllowList;
import dev.benchstream.schemas.event.Request;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.metric.Stat;
import dev.benchstream.schemas.run.RequestCounts;
import dev.benchstream.schemas.run.Summary;
import dev.benchstream.schemas.text.Text;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** guidellm's report, with one benchmark for each load level, in the layouts of 0.2 to 0.7. */
public final class GuidellmReport implements Format {
  private static final String[] TOTALS = {"metrics.request_totals", "request_totals"};
  // time_per_output_token_ms is not here: it includes the first token, so it is none of our
  // metrics.
  private static final Map<String, Metric> DISTRIBUTIONS =
      Map.of(
          "request_latency",
          Metric.REQUEST_LATENCY,
          "time_to_first_token_ms",
          Metric.TIME_TO_FIRST_TOKEN,
          "inter_token_latency_ms",
          Metric.INTER_TOKEN_LATENCY,
          "prompt_token_count",
          Metric.INPUT_SEQUENCE_LENGTH,
          "output_token_count",
          Metric.OUTPUT_SEQUENCE_LENGTH);
  private static final Map<String, Request.Outcome> LISTS =
      Map.of(
          "successful",
          Request.Outcome.OK,
          "errored",
          Request.Outcome.FAILED,
          "incomplete",
          Request.Outcome.CANCELLED);
  private static final AllowList REQUEST =
      new AllowList()
          .numbers(
              "",
              "start_time end_time request_start_time request_end_time"
                  + " request_latency time_to_first_token_ms inter_token_latency_ms prompt_tokens output_tokens");

  private final AllowList allowList =
      new AllowList()
          .include(GuidellmSettings.ALLOWED)
          .text("", "metadata.guidellm_version benchmarks.id_ benchmarks.config.id_")
          .numbers(
              "benchmarks.metrics.request_totals benchmarks.request_totals",
              "successful errored incomplete")
          .numbers("benchmarks", "start_time duration")
          .numbers("benchmarks.metrics.*.successful", "mean median std_dev min max count")
          .numbers(
              "benchmarks.metrics.*.successful.percentiles", "p01 p05 p10 p25 p75 p90 p95 p99");

  @Override
  public AllowList allowList() {
    return allowList;
  }

  @Override
  public boolean recognises(DocNode document) {
    return document.at("benchmarks").firstItem().hasAny("metrics.request_latency.successful");
  }

  @Override
  public List<ObjectNode> split(ObjectNode document) {
    List<ObjectNode> runs = Documents.oneForEach(document, "benchmarks");
    for (int i = 0; i < runs.size(); i++) {
      runs.get(i).putIfAbsent(GuidellmSettings.POSITION, LongNode.valueOf(i));
    }
    return runs;
  }

  @Override
  public ReportedRun read(DocNode document) {
    DocNode benchmark = document.at("benchmarks").firstItem();
    DocNode totals = benchmark.first(TOTALS);
    Long ok =
        totals
            .at("successful")
            .or(benchmark.at("metrics.request_latency.successful.count"))
            .count();
    // An incomplete request is one that guidellm itself cut off when the benchmark's time was up.
    RequestCounts counts =
        new RequestCounts(ok, totals.at("errored").count(), totals.at("incomplete").count(), null);
    SummaryMetrics figures = Objects.equals(ok, 0L) ? new SummaryMetrics() : figures(benchmark);
    Summary summary =
        new Summary(fingerprint(benchmark), figures.all(), counts, Map.of(), false, false);
    GuidellmSettings asked = new GuidellmSettings(document);
    Settings settings = asked.settings();
    settings.offer(
        Field.STREAMING,
        figures.has(Metric.TIME_TO_FIRST_TOKEN) ? true : null,
        benchmark.at("metrics.time_to_first_token_ms").source());
    return new ReportedRun(
        "guidellm",
        document.at("metadata.guidellm_version").text(),
        settings,
        asked.plan(),
        summary,
        null);
  }

  private static String fingerprint(DocNode benchmark) {
    return SummaryMetrics.fingerprint(
        "guidellm",
        benchmark.first("config.id_", "id_"),
        benchmark.at("start_time"),
        benchmark.at("metrics.request_latency.successful.mean"));
  }

  private static SummaryMetrics figures(DocNode benchmark) {
    SummaryMetrics figures = new SummaryMetrics();
    DISTRIBUTIONS.forEach(
        (name, metric) -> {
          DocNode group = benchmark.at("metrics." + name + ".successful");
          // An empty group is all zeros.
          if (group.at("mean").positive() != null) {
            figures.add(
                metric,
                null,
                stat -> group.at(key(stat)),
                value -> metric == Metric.REQUEST_LATENCY ? 1e3 * value : value);
          }
        });
    figures.add(
        Metric.REQUEST_THROUGHPUT,
        benchmark.at("metrics.requests_per_second.successful.mean").number());
    figures.add(
        Metric.OUTPUT_TOKEN_THROUGHPUT,
        benchmark.at("metrics.output_tokens_per_second.successful.mean").number());
    figures.add(Metric.BENCHMARK_DURATION, benchmark.at("duration").positive());
    return figures;
  }

  private static String key(Stat stat) {
    return switch (stat) {
      case AVG -> "mean";
      case STD -> "std_dev";
      case P50 -> "median";
      case MIN, MAX -> stat.word();
      default -> Text.format("percentiles.p%02d", stat.percent());
    };
  }

  @Override
  public Optional<String> requestsKey() {
    return Optional.of("benchmarks");
  }

  @Override
  public void cutRequests(JsonParser parser, List<ObjectNode> runs, RequestSink sink)
      throws IOException {
    Documents.forEachRun(
        parser,
        "benchmarks",
        runs.size(),
        run -> {
          if (LenientJson.seek(parser, "requests")) {
            if (!parser.hasToken(JsonToken.VALUE_NULL)) {
              cutLists(parser, DocNode.root(runs.get(run)).at("benchmarks").firstItem(), run, sink);
            }
            LenientJson.finishObject(parser);
          }
        });
  }

  private static void cutLists(JsonParser parser, DocNode benchmark, int run, RequestSink sink)
      throws IOException {
    LenientJson.require(parser, JsonToken.START_OBJECT, "requests");
    String id = fingerprint(benchmark);
    Map<String, Long> listed = new HashMap<>();
    for (String key = LenientJson.nextField(parser);
        key != null;
        key = LenientJson.nextField(parser)) {
      String list = key;
      Request.Outcome outcome = LISTS.get(list);
      if (outcome == null) {
        parser.skipChildren();
      } else {
        LenientJson.forEachItem(
            parser,
            list,
            () ->
                sink.accept(
                    run,
                    request(
                            DocNode.root(REQUEST.filter(parser)),
                            id + "-" + list + "-" + listed.merge(list, 1L, Long::sum))
                        .outcome(outcome)));
      }
    }
    if (LISTS.keySet().stream()
        .anyMatch(
            list ->
                !listed.getOrDefault(list, 0L).equals(benchmark.first(TOTALS).at(list).count()))) {
      sink.discard(run);
    }
  }

  private static RecordLine request(DocNode request, String id) {
    RecordLine line =
        RecordLine.withId(id)
            .set(Metric.REQUEST_LATENCY, 1e3 * measured(request, "request_latency"))
            .set(Metric.INPUT_SEQUENCE_LENGTH, measured(request, "prompt_tokens"))
            .set(Metric.OUTPUT_SEQUENCE_LENGTH, measured(request, "output_tokens"))
            .set(Metric.TIME_TO_FIRST_TOKEN, measured(request, "time_to_first_token_ms"))
            .set(Metric.INTER_TOKEN_LATENCY, measured(request, "inter_token_latency_ms"));
    DocNode start = request.first("request_start_time", "start_time");
    DocNode end = request.first("request_end_time", "end_time");
    return start.positive() == null || end.positive() == null
        ? line
        : line.span(nanos(start), nanos(end));
  }

  private static double measured(DocNode request, String name) {
    return Objects.requireNonNullElse(request.at(name).number(), Double.NaN);
  }

  private static long nanos(DocNode seconds) {
    return RecordLine.stamp(
        seconds.path(), new BigDecimal(seconds.word()).movePointRight(9).toString());
  }
}
