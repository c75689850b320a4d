package dev.benchstream.ingest.read.vllm;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.benchstream.ingest.identity.Field;
import dev.benchstream.ingest.identity.Settings;
import dev.benchstream.ingest.identity.SettingsTable;
import dev.benchstream.ingest.identity.Timestamp;
import dev.benchstream.ingest.json.DocNode;
import dev.benchstream.ingest.read.format.Period;
import dev.benchstream.ingest.sanitize.AllowList;
import dev.benchstream.schemas.run.Plan;
import dev.benchstream.schemas.run.Workload;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a {@link ServingResult} says about the work that was asked for. */
final class ServingSettings {
  private static final SettingsTable TABLE = SettingsTable.of("vllm", "sglang", "trtllm");

  /** Where a log's document repeats the arguments, apart from the figures. */
  private static final String ARGUMENTS = "arguments";

  /** Where a saved result's own settings are gathered, such as those of vLLM's --metadata. */
  static final String SAVED = "saved_settings";

  static final AllowList ALLOWED =
      TABLE
          .allowList(path -> path)
          .unlisted(ARGUMENTS, "", TABLE.listed())
          .loose(SAVED, "duration", TABLE.listed())
          .unlisted(
              "server_info server_info.prefill server_info.decode", "server_info", TABLE.listed())
          .text("", "model_id model date")
          .text(
              "server_info server_info.prefill server_info.decode", "served_model_name model_path")
          .numbers(
              "server_info.prefill server_info.decode",
              "tp_size pp_size dp_size enable_dp_attention")
          .names("", "backend endpoint_type dataset_name request_rate")
          .fileNames("", "dataset_path")
          .numbers("random_range_ratio", "input output")
          .numbers(
              "",
              "max_concurrency random_input_len random_output_len random_range_ratio benchmark_start_time_unix"
                  + " ignore_eos disable_ignore_eos disable_stream non_streaming self_timed use_trace_timestamps");

  private ServingSettings() {}

  static Settings of(DocNode document, @Nullable Boolean streaming) {
    // A router of disaggregated serving lists the settings of each worker.
    DocNode server =
        document
            .at("server_info.decode")
            .firstItem()
            .or(document.at("server_info.prefill").firstItem())
            .or(document.at("server_info"));
    DocNode model =
        document
            .at("model_id")
            .or(server.first("served_model_name", "model_path"))
            .or(document.at("model"));
    DocNode backend = document.first("endpoint_type", "backend");
    DocNode start = document.at("benchmark_start_time_unix");
    Settings settings =
        new Settings()
            .offer(Field.MODEL, model)
            .offer(
                Field.ENDPOINT_TYPE,
                backend.exists() ? endpointType(backend.word()) : null,
                backend.source())
            .offer(Field.STREAMING, streaming, document.at("mean_ttft_ms").source())
            .offer(
                Field.TIME, Timestamp.ofEpochSeconds(start.number()).orElse(null), start.source());
    offerLoad(document, settings);
    offerPrompts(document, settings);
    Period.offerStart(settings, document.at("date"), document.at("duration").positive());
    offerGpus(settings, "prefill_gpus", document.at("server_info.prefill"));
    offerGpus(settings, "decode_gpus", document.at("server_info.decode"));

    Workload.Load load =
        document.hasAny("ramp_up_strategy")
            ? Workload.Load.REQUEST_RATE
            : settings.workload().load();
    ObjectNode withLoad = document.json().deepCopy();
    withLoad.put("load", load == null ? null : load.word());
    return settings
        .offerAll(TABLE.read(DocNode.root(withLoad)))
        .offerAll(TABLE.unlisted(allSettings(document, server), false));
  }

  /** The parts of the document that hold no result, laid out as the table names them. */
  private static DocNode allSettings(DocNode document, DocNode server) {
    ObjectNode all = JsonNodeFactory.instance.objectNode();
    Stream.of(SAVED, ARGUMENTS).forEach(key -> document.at(key).json().forEachEntry(all::set));
    if (server.exists()) {
      all.set("server_info", server.json());
    }
    return DocNode.root(all);
  }

  static Plan plan(DocNode document) {
    // Only a log shows these. SGLang enforces lengths unless it is told not to.
    boolean enforced =
        document.at("ignore_eos").isTrue()
            || Objects.equals(document.at("disable_ignore_eos").flag(), false);
    return new Plan(
        document.at("num_prompts").count(), null, enforced, document.hasAny("ramp_up_strategy"));
  }

  private static void offerGpus(Settings settings, String label, DocNode workers) {
    long gpus = 0;
    for (DocNode worker : workers.items()) {
      Double tensor = worker.at("tp_size").positive();
      if (tensor == null) {
        return;
      }
      // With data-parallel attention the replicas share the GPUs of tp_size.
      double replicas = worker.at("enable_dp_attention").isTrue() ? 1 : orOne(worker.at("dp_size"));
      gpus += Math.round(tensor * orOne(worker.at("pp_size")) * replicas);
    }
    if (gpus > 0) {
      settings.offerLabels(Map.of(label, Long.toString(gpus)), workers.source());
    }
  }

  private static double orOne(DocNode size) {
    return Objects.requireNonNullElse(size.positive(), 1.0);
  }

  static boolean generatesText(DocNode document) {
    return !Set.of("embeddings", "rerank", "pooling")
        .contains(endpointType(document.first("endpoint_type", "backend").word()));
  }

  // The order matters for openai-embeddings-chat.
  private static String endpointType(String backend) {
    return backend.contains("embed")
        ? "embeddings"
        : Stream.of("chat", "rerank", "pooling", "audio", "responses")
            .filter(backend::contains)
            .findFirst()
            .orElse("completions");
  }

  private static void offerLoad(DocNode document, Settings settings) {
    DocNode rate = document.at("request_rate");
    settings.offer(Field.CONCURRENCY, document.at("max_concurrency"));
    if (rate.word().equals("trace")
        || document.at("self_timed").isTrue()
        || document.at("use_trace_timestamps").isTrue()) {
      settings.offer(Field.LOAD, Workload.Load.FIXED_SCHEDULE, rate.source());
    } else if (!rate.word().toLowerCase(Locale.ROOT).startsWith("inf")) {
      settings.offer(Field.REQUEST_RATE, rate);
    } else if (!settings.hasLoad()) {
      settings.offer(Field.LOAD, Workload.Load.UNLIMITED, rate.source());
    }
  }

  private static void offerPrompts(DocNode document, Settings settings) {
    DocNode dataset = document.at("dataset_name");
    boolean random = dataset.word().startsWith("random");
    settings.offer(
        Field.DATASET,
        dataset.word().equals("random")
            ? Workload.SYNTHETIC
            : Set.of("custom", "hf", "timed_trace").contains(dataset.word())
                ? document.first("dataset_path", "dataset_name").text()
                : dataset.text(),
        dataset.source());
    // SGLang writes these whatever the data set.
    if (random || !dataset.exists()) {
      DocNode ratio = document.at("random_range_ratio");
      // SGLang draws each length from between the ratio's share of the setting and all of it.
      double meanShare =
          ServingResult.isSglang(document)
              ? (1 + Objects.requireNonNullElse(ratio.number(), 1.0)) / 2
              : 1;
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
      settings.offer(Field.LENGTH_SPREAD, spread(ratio), ratio.source());
    }
  }

  /** vLLM takes one ratio, or one for each side. */
  private static @Nullable String spread(DocNode ratio) {
    String text =
        ratio.json().isObject()
            ? Stream.of("input", "output")
                .map(side -> ratio.at(side).json().asText("0"))
                .distinct()
                .collect(Collectors.joining("/"))
            : ratio.word();
    boolean fixed = text.equals(ratio.json().isObject() ? "0" : "1");
    return text.isEmpty() || fixed ? null : "range ratio " + text;
  }
}
