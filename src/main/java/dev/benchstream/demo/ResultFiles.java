package dev.benchstream.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.metric.Stat;
import dev.benchstream.schemas.text.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import org.apache.commons.math3.stat.descriptive.DescriptiveStatistics;
import org.apache.commons.math3.stat.descriptive.rank.Percentile;

/** A made-up benchmark's results, laid out as its tool would write them. */
final class ResultFiles {
  private record Column(Metric metric, ToDoubleFunction<SampleBenchmark.Reply> value) {}

  private static final List<Column> COLUMNS =
      List.of(
          new Column(Metric.TIME_TO_FIRST_TOKEN, SampleBenchmark.Reply::firstTokenMillis),
          new Column(Metric.INTER_TOKEN_LATENCY, SampleBenchmark.Reply::betweenTokensMillis),
          new Column(Metric.REQUEST_LATENCY, SampleBenchmark.Reply::latencyMillis),
          new Column(
              Metric.OUTPUT_TOKEN_THROUGHPUT_PER_USER, reply -> 1000 / reply.betweenTokensMillis()),
          new Column(Metric.INPUT_SEQUENCE_LENGTH, SampleBenchmark.Reply::inputTokens),
          new Column(Metric.OUTPUT_SEQUENCE_LENGTH, reply -> SampleBenchmark.OUTPUT_TOKENS));

  private final SampleBenchmark benchmark;
  private final List<SampleBenchmark.Reply> replies;

  ResultFiles(SampleBenchmark benchmark) {
    this.benchmark = benchmark;
    replies = benchmark.simulate();
  }

  List<SampleBenchmark.Reply> replies() {
    return replies;
  }

  Instant end() {
    return benchmark.at(replies.get(replies.size() - 1).endMillis());
  }

  /** Returns the run's own folder. Only aiperf writes per-request records. */
  Path writeBelow(Path parent, boolean withRecords) throws IOException {
    Path folder = Files.createDirectories(parent.resolve(benchmark.directoryName()));
    boolean aiperf = benchmark.tool() == SampleBenchmark.Tool.AIPERF;
    Files.write(
        folder.resolve(aiperf ? "profile_export_aiperf.json" : "profile_export_genai_perf.json"),
        summary());
    if (aiperf && withRecords) {
      Files.write(folder.resolve("profile_export.jsonl"), lines(replies));
    }
    return folder;
  }

  byte[] lines(List<SampleBenchmark.Reply> some) {
    return some.stream()
        .map(reply -> Json.write(line(reply)) + "\n")
        .collect(Collectors.joining())
        .getBytes(UTF_8);
  }

  private ObjectNode line(SampleBenchmark.Reply reply) {
    ObjectNode line = Json.MAPPER.createObjectNode();
    line.putObject("metadata")
        .put("session_num", reply.number())
        .put("x_request_id", new UUID(benchmark.seed(), reply.number()).toString())
        .put("turn_index", 0)
        .put("request_start_ns", epochNanos(reply.startMillis()))
        .put("request_end_ns", epochNanos(reply.endMillis()))
        .put("benchmark_phase", "profiling")
        .put("was_cancelled", false);
    ObjectNode metrics = line.putObject("metrics");
    COLUMNS.forEach(
        column ->
            metrics
                .putObject(column.metric().word())
                .put("value", column.value().applyAsDouble(reply))
                .put("unit", column.metric().unit()));
    return line;
  }

  private long epochNanos(double millis) {
    return ChronoUnit.NANOS.between(Instant.EPOCH, benchmark.at(millis));
  }

  byte[] summary() {
    ObjectNode summary = Json.MAPPER.createObjectNode();
    double seconds = replies.get(replies.size() - 1).endMillis() / 1000;
    summary.putObject("request_count").put("unit", "requests").put("avg", replies.size());
    summary
        .putObject("request_throughput")
        .put("unit", "requests/sec")
        .put("avg", replies.size() / seconds);
    summary
        .putObject("output_token_throughput")
        .put("unit", "tokens/sec")
        .put("avg", replies.size() / seconds * SampleBenchmark.OUTPUT_TOKENS);
    COLUMNS.forEach(column -> describe(column, summary.putObject(column.metric().word())));
    if (benchmark.tool() == SampleBenchmark.Tool.AIPERF) {
      addAiperfParts(summary);
    } else {
      addGenaiPerfParts(summary);
    }
    return Json.write(summary).getBytes(UTF_8);
  }

  private void describe(Column column, ObjectNode figures) {
    DescriptiveStatistics values =
        new DescriptiveStatistics(replies.stream().mapToDouble(column.value()).sorted().toArray());
    values.setPercentileImpl(new Percentile().withEstimationType(Percentile.EstimationType.R_7));
    figures
        .put("unit", column.metric().unit())
        .put("avg", values.getMean())
        .put("std", Math.sqrt(values.getPopulationVariance()))
        .put("min", values.getMin())
        .put("max", values.getMax());
    Stat.PERCENTILES.forEach(
        stat -> figures.put(stat.word(), values.getPercentile(stat.percent())));
  }

  private void addAiperfParts(ObjectNode summary) {
    summary
        .put("schema_version", "1.4")
        .put("aiperf_version", "0.12.0")
        .put("benchmark_id", HexFormat.of().toHexDigits(benchmark.seed()))
        .put("start_time", LocalDateTime.ofInstant(benchmark.start(), ZoneOffset.UTC).toString())
        .put("end_time", LocalDateTime.ofInstant(end(), ZoneOffset.UTC).toString())
        .put("was_cancelled", false)
        .putArray("error_summary");
    ObjectNode gpus = summary.withObject("/telemetry_data/endpoints/localhost/gpus");
    for (int index = 0;
        index < Integer.parseInt(benchmark.labels().getOrDefault("gpus", "1"));
        index++) {
      ObjectNode readings =
          gpus.putObject("gpu_" + index).put("gpu_index", index).putObject("metrics");
      benchmark.gpuReadings().forEach((name, value) -> readings.putObject(name).put("avg", value));
    }
    ObjectNode config = summary.putObject("input_config");
    config.putObject("models").putArray("items").addObject().put("name", benchmark.model());
    config.putObject("endpoint").put("type", "chat").put("streaming", true);
    ObjectNode prompts =
        config.putArray("datasets").addObject().put("type", "synthetic").putObject("prompts");
    prompts.putObject("isl").put("mean", SampleBenchmark.INPUT_TOKENS);
    prompts.putObject("osl").put("mean", SampleBenchmark.OUTPUT_TOKENS);
    config
        .putArray("phases")
        .addObject()
        .put("name", "profiling")
        .put("type", "concurrency")
        .put("requests", benchmark.requests())
        .put("concurrency", benchmark.concurrency());
  }

  private void addGenaiPerfParts(ObjectNode summary) {
    ObjectNode config = summary.putObject("input_config").put("subcommand", "profile");
    config.putArray("model_names").add(benchmark.model());
    config.putObject("endpoint").put("type", "chat").put("streaming", true);
    config
        .putObject("perf_analyzer")
        .putObject("stimulus")
        .put("concurrency", benchmark.concurrency());
    ObjectNode input = config.putObject("input").put("prompt_source", "synthetic");
    input.putObject("synthetic_tokens").put("mean", SampleBenchmark.INPUT_TOKENS).put("stddev", 0);
    input.putObject("output_tokens").put("mean", SampleBenchmark.OUTPUT_TOKENS).put("stddev", 0);
  }
}
