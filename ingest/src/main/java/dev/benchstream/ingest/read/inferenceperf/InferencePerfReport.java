package dev.benchstream.ingest.read.inferenceperf;

import dev.benchstream.ingest.identity.Field;
import dev.benchstream.ingest.identity.Settings;
import dev.benchstream.ingest.json.DocNode;
import dev.benchstream.ingest.read.format.Format;
import dev.benchstream.ingest.read.format.ReportedRun;
import dev.benchstream.ingest.read.format.SummaryMetrics;
import dev.benchstream.ingest.sanitize.AllowList;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.metric.SoundnessFigure;
import dev.benchstream.schemas.run.Plan;
import dev.benchstream.schemas.run.RequestCounts;
import dev.benchstream.schemas.run.Summary;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One stage's lifecycle report of inference-perf, in seconds. As with vLLM, its time per output
 * token is our inter-token latency. Its own inter-token latency is left out: some versions count
 * chunks there, and others tokens.
 */
public final class InferencePerfReport implements Format {
  private static final Map<String, Metric> LATENCIES =
      Map.of(
          "request_latency", Metric.REQUEST_LATENCY,
          "time_to_first_token", Metric.TIME_TO_FIRST_TOKEN,
          "time_per_output_token", Metric.INTER_TOKEN_LATENCY);
  private static final Map<String, Metric> THROUGHPUTS =
      Map.of(
          "requests_per_sec", Metric.REQUEST_THROUGHPUT,
          "input_tokens_per_sec", Metric.INPUT_TOKEN_THROUGHPUT,
          "output_tokens_per_sec", Metric.OUTPUT_TOKEN_THROUGHPUT,
          "total_tokens_per_sec", Metric.TOTAL_TOKEN_THROUGHPUT);

  private final AllowList allowList =
      new AllowList()
          .numbers("", "benchmark_time_seconds successes.count failures.count")
          .numbers("load_summary", "count requested_rate achieved_rate concurrency")
          .numbers("successes.throughput", String.join(" ", THROUGHPUTS.keySet()))
          .numbers(
              "successes.latency.* successes.prompt_len successes.prompt_tokens successes.output_len",
              "mean min max median p1 p5 p10 p25 p50 p75 p90 p95 p99");

  @Override
  public AllowList allowList() {
    return allowList;
  }

  @Override
  public boolean recognises(DocNode document) {
    return document.hasAny("load_summary.count") && document.hasAny("successes.count");
  }

  @Override
  public ReportedRun read(DocNode document) {
    DocNode load = document.at("load_summary");
    Long ok = document.at("successes.count").count();
    SummaryMetrics figures =
        Objects.equals(ok, 0L) ? new SummaryMetrics() : figures(document.at("successes"), ok);
    Double seconds = document.at("benchmark_time_seconds").positive();
    figures.add(Metric.BENCHMARK_DURATION, seconds);
    figures.add(
        Metric.REQUEST_THROUGHPUT, seconds == null || ok == null || ok == 0 ? null : ok / seconds);
    figures.note(SoundnessFigure.SENT_RATE, load.at("achieved_rate").positive());
    // A concurrent stage also has a rate, which is only its number of requests.
    boolean concurrent = load.at("concurrency").positive() != null;
    DocNode level = load.at(concurrent ? "concurrency" : "requested_rate");
    Settings settings =
        new Settings()
            .offer(concurrent ? Field.CONCURRENCY : Field.REQUEST_RATE, level)
            .offer(
                Field.STREAMING,
                figures.has(Metric.TIME_TO_FIRST_TOKEN) ? true : null,
                document.at("successes.latency.time_to_first_token").source());
    Summary summary =
        new Summary(
            SummaryMetrics.fingerprint(
                "inference-perf",
                level,
                load.at("count"),
                document.at("benchmark_time_seconds"),
                document.at("successes.latency.request_latency.mean"),
                document.at("successes.throughput.output_tokens_per_sec")),
            figures.all(),
            new RequestCounts(ok, document.at("failures.count").count(), null, null),
            Map.of(),
            false,
            false);
    return new ReportedRun("inference-perf", null, settings, Plan.UNKNOWN, summary, null);
  }

  private static SummaryMetrics figures(DocNode successes, @Nullable Long count) {
    SummaryMetrics figures = new SummaryMetrics();
    LATENCIES.forEach(
        (name, metric) -> add(figures, metric, count, successes.at("latency." + name), 1e3));
    add(
        figures,
        Metric.INPUT_SEQUENCE_LENGTH,
        count,
        successes.first("prompt_len", "prompt_tokens"),
        1);
    add(figures, Metric.OUTPUT_SEQUENCE_LENGTH, count, successes.at("output_len"), 1);
    THROUGHPUTS.forEach(
        (name, metric) -> figures.add(metric, successes.at("throughput." + name).number()));
    return figures;
  }

  private static void add(
      SummaryMetrics figures, Metric metric, @Nullable Long count, DocNode block, double scale) {
    figures.add(
        metric,
        count,
        stat ->
            switch (stat) {
              case AVG -> block.at("mean");
              case P50 -> block.first("median", "p50");
              default -> block.at(stat.word());
            },
        value -> scale * value);
  }
}
