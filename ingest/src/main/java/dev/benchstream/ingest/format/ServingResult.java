package dev.benchstream.ingest.format;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.benchstream.ingest.identity.Field;
import dev.benchstream.ingest.identity.Settings;
import dev.benchstream.ingest.identity.Stamp;
import dev.benchstream.ingest.json.AllowList;
import dev.benchstream.ingest.json.Node;
import dev.benchstream.schemas.Metric;
import dev.benchstream.schemas.Plan;
import dev.benchstream.schemas.RequestCounts;
import dev.benchstream.schemas.Source;
import dev.benchstream.schemas.Stat;
import dev.benchstream.schemas.Summary;
import dev.benchstream.schemas.Workload;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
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
final class ServingResult implements Format {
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

  private final AllowList allowList =
      new AllowList()
          .text("", "model_id server_info.served_model_name server_info.model_path date")
          .names("", "backend endpoint_type dataset_name request_rate")
          .numbers(
              "",
              "num_prompts max_concurrency burstiness duration completed failed total_input_tokens total_output_tokens request_throughput"
                  + " input_throughput output_throughput total_token_throughput total_throughput request_goodput request_goodput:"
                  + " random_input_len random_output_len random_range_ratio")
          .keys("", "user_throughput avg_decoded_tokens_per_iter total_output_tokens_retokenized")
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
  public boolean recognises(Node document) {
    return document.hasAny("mean_ttft_ms")
        || (document.hasAny("completed")
            && document.hasAny("duration")
            && document.hasAny("mean_e2el_ms", "mean_e2e_latency_ms", "model_id"));
  }

  @Override
  public Account read(Node document) {
    String tool =
        document.hasAny("user_throughput", "avg_decoded_tokens_per_iter")
            ? "trtllm"
            : isSglang(document) ? "sglang" : "vllm";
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
            false);
    return new Account(
        tool, null, settings(document), new Plan(asked, null, false, false), summary, null);
  }

  private static boolean isSglang(Node document) {
    return document.hasAny("total_output_tokens_retokenized", "mean_e2e_latency_ms");
  }

  static String fingerprint(Node document) {
    return Figures.fingerprint(
        "serving",
        Stream.of(
                "date",
                "model_id",
                "max_concurrency",
                "duration",
                "completed",
                "mean_ttft_ms",
                "output_throughput")
            .map(document::at)
            .toArray(Node[]::new));
  }

  private static Figures figures(Node document, @Nullable Long completed) {
    Figures figures = new Figures();
    figures.add(Metric.BENCHMARK_DURATION, document.at("duration").positive());
    // With nothing to measure these tools write zeros.
    if (completed != null && completed == 0) {
      return figures;
    }
    LATENCIES.forEach(
        (name, metric) -> {
          if (!Objects.equals(document.at(key(Stat.AVG, name)).number(), 0.0)) {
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
    return figures;
  }

  private static @Nullable Double each(Node total, @Nullable Long requests) {
    Double sum = total.number();
    return sum == null || requests == null ? null : sum / requests;
  }

  private static Settings settings(Node document) {
    Node model =
        document.first("model_id", "server_info.served_model_name", "server_info.model_path");
    Node backend = document.first("endpoint_type", "backend");
    Settings settings =
        new Settings()
            .offer(Field.MODEL, model.text(), model.source())
            .offer(
                Field.ENDPOINT_TYPE,
                backend.exists() ? endpointType(backend.word()) : null,
                backend.source())
            .offer(
                Field.STREAMING,
                document.hasAny("mean_ttft_ms") ? true : null,
                document.at("mean_ttft_ms").source());
    offerLoad(document, settings);
    offerPrompts(document, settings);
    // The date is taken when the run ends.
    double seconds =
        Math.min(Objects.requireNonNullElse(document.at("duration").positive(), 0.0), 1e8);
    Stamp.parse(document.at("date").word())
        .map(end -> new Stamp(end.local().minusSeconds(Math.round(seconds)), end.offset()))
        .filter(start -> start.local().getYear() > 1970)
        .ifPresent(
            start ->
                settings.offer(
                    Field.TIME, start, new Source(Source.Kind.FILE, "date less duration")));
    return settings;
  }

  private static String endpointType(String backend) {
    return backend.contains("chat")
        ? "chat"
        : backend.contains("embed") ? "embeddings" : "completions";
  }

  private static void offerLoad(Node document, Settings settings) {
    Node rate = document.at("request_rate");
    settings.offer(
        Field.CONCURRENCY,
        document.at("max_concurrency").positive(),
        document.at("max_concurrency").source());
    if (rate.word().equals("trace")) {
      settings.offer(Field.LOAD, Workload.Load.FIXED_SCHEDULE, rate.source());
    } else if (!rate.word().toLowerCase(Locale.ROOT).startsWith("inf")) {
      settings.offer(Field.REQUEST_RATE, rate.positive(), rate.source());
    } else if (!settings.hasLoad()) {
      settings.offer(Field.LOAD, Workload.Load.UNLIMITED, rate.source());
    }
  }

  private static void offerPrompts(Node document, Settings settings) {
    Node dataset = document.at("dataset_name");
    boolean random = dataset.word().startsWith("random");
    settings.offer(
        Field.DATASET,
        dataset.word().equals("random") ? NvidiaPrompts.SYNTHETIC : dataset.text(),
        dataset.source());
    // SGLang writes these whatever the data set.
    if (random || !dataset.exists()) {
      Node ratio = document.at("random_range_ratio");
      // SGLang draws each length from between the ratio's share of the setting and all of it.
      double meanShare =
          isSglang(document) ? (1 + Objects.requireNonNullElse(ratio.number(), 1.0)) / 2 : 1;
      Map.of(
              Field.INPUT_TOKENS,
              document.at("random_input_len"),
              Field.OUTPUT_TOKENS,
              document.at("random_output_len"))
          .forEach(
              (field, length) -> {
                Double most = length.positive();
                settings.offer(
                    field, most == null ? null : Math.round(most * meanShare), length.source());
              });
      settings.offer(
          Field.LENGTH_SPREAD,
          ratio.exists() && !ratio.word().equals("1") ? "range ratio " + ratio.word() : null,
          ratio.source());
    }
  }

  @Override
  public Optional<String> requestsKey() {
    return Optional.of("ttfts");
  }

  @Override
  public void cutRequests(JsonParser parser, List<ObjectNode> runs, RequestSink sink)
      throws IOException {
    ServingArrays.read(parser).cut(Node.root(runs.get(0)), sink);
  }
}
