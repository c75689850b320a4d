package dev.benchstream.ingest.read.aiperf;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.ingest.identity.Field;
import dev.benchstream.ingest.identity.Settings;
import dev.benchstream.ingest.json.DocNode;
import dev.benchstream.ingest.sanitize.AllowList;
import dev.benchstream.schemas.run.Ids;
import dev.benchstream.schemas.run.Source;
import dev.benchstream.schemas.run.Workload;
import dev.benchstream.schemas.run.WorkloadSetting;
import dev.benchstream.schemas.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The part of {@code input_config} that says what was asked of the model: data set and lengths. */
public final class NvidiaPrompts {
  private static final int DEFAULT_INPUT_TOKENS = 550;
  private static final int MAX_SPREAD_TEXT = 200;

  private final DocNode config;
  private final DocNode dataset;
  private final DocNode extra;

  NvidiaPrompts(DocNode config) {
    this.config = config;
    dataset = config.at("datasets").firstItem();
    extra = config.first("endpoint.extra", "input.extra", "extra_inputs");
  }

  static AllowList allowList(String root) {
    return new AllowList()
        .names(
            root,
            "datasets.type datasets.format input.custom_dataset_type input.prompt_source prompt_source")
        .fileNames(
            root,
            "datasets.path datasets.dataset input.file input.payload_file input.public_dataset input_file input_dataset")
        .nestedNumbers(
            root,
            "datasets.prompts.isl datasets.prompts.osl datasets.osl datasets.prompts.sequence_distribution"
                + " input.prompt.input_tokens input.prompt.output_tokens input.prompt.sequence_distribution input.synthetic_tokens input.output_tokens")
        .text(root, "datasets.prompts.sequence_distribution input.prompt.sequence_distribution")
        .numbers(
            root,
            "synthetic_input_tokens_mean synthetic_input_tokens_stddev output_tokens_mean output_tokens_stddev output_tokens_mean_deterministic")
        .pairs(
            Stream.of("endpoint.extra", "input.extra", "extra_inputs")
                .map(path -> root + "." + path)
                .collect(Collectors.joining(" ")),
            "ignore_eos min_tokens max_tokens max_completion_tokens nvext.ignore_eos")
        .pairs(
            root
                + ".input.extra.nvext "
                + root
                + ".endpoint.extra.nvext "
                + root
                + ".extra_inputs.nvext",
            "ignore_eos");
  }

  /** A length is a plain number, or a distribution with a mean or a fixed value. */
  static DocNode mean(DocNode length) {
    return length.json().isObject() ? length.first("mean", "value") : length;
  }

  DocNode source() {
    return config.first("input.prompt_source", "prompt_source");
  }

  DocNode publicName() {
    return dataset.at("dataset").or(config.first("input.public_dataset", "input_dataset"));
  }

  String fileFormat() {
    return dataset.at("format").or(config.at("input.custom_dataset_type")).word();
  }

  /** The mean number of turns in a synthetic conversation. */
  double turns() {
    DocNode turns =
        mean(dataset.at("turns"))
            .or(
                config.first(
                    "input.conversation.turn.mean",
                    "input.sessions.turns.mean",
                    "session_turns_mean"));
    return Objects.requireNonNullElse(turns.positive(), 1.0);
  }

  private DocNode input() {
    return dataset
        .at("prompts.isl")
        .or(
            config.first(
                "input.prompt.input_tokens",
                "input.synthetic_tokens",
                "synthetic_input_tokens_mean"));
  }

  private DocNode output() {
    return dataset
        .first("prompts.osl", "osl")
        .or(
            config.first(
                "input.prompt.output_tokens", "input.output_tokens", "output_tokens_mean"));
  }

  private DocNode outputTokens() {
    return mean(output()).or(extra.first("max_completion_tokens", "max_tokens"));
  }

  void offerTo(Settings settings) {
    DocNode kind = dataset.at("type").or(source());
    DocNode name =
        publicName()
            .or(dataset.at("path"))
            .or(config.first("input.file", "input.payload_file", "input_file"))
            .or(kind);
    boolean synthetic = kind.exists() ? kind.word().equals(Workload.SYNTHETIC) : !name.exists();
    Source byDefault = new Source(Source.Kind.TOOL_DEFAULT, "the tool's default");
    settings.offer(
        Field.DATASET,
        // Each turn adds to the context, so conversations are other work than single prompts.
        !synthetic
            ? name.text()
            : turns() > 1
                ? Workload.SYNTHETIC + "-" + Text.exact(turns()) + "-turns"
                : Workload.SYNTHETIC,
        name.exists() ? name.source() : byDefault);

    offerTokenLimit(settings);
    if (synthetic && isMixture()) {
      settings.offer(
          Field.LENGTH_SPREAD, shortened(numbersOf(mixture().json())), mixture().source());
      return;
    }
    settings.offer(Field.OUTPUT_TOKENS, outputTokens());
    List<String> spread = new ArrayList<>();
    // genai-perf writes its default input length even when the prompts came from a file.
    if (synthetic) {
      settings.offer(Field.INPUT_TOKENS, mean(input()));
      settings.offer(
          Field.INPUT_TOKENS,
          input().hasAny("peaks", "points", "p50") ? null : DEFAULT_INPUT_TOKENS,
          byDefault);
      addSpread(spread, "input", input(), config.at("synthetic_input_tokens_stddev"));
    }
    addSpread(spread, "output", output(), config.at("output_tokens_stddev"));
    settings.offer(
        Field.LENGTH_SPREAD,
        spread.isEmpty() ? null : shortened(String.join(", ", spread)),
        (synthetic ? input() : output()).source());
  }

  /** A limit among the extra fields overrides the length that the data set asks for. */
  private void offerTokenLimit(Settings settings) {
    DocNode limit = extra.first("max_completion_tokens", "max_tokens");
    boolean standsAsLength =
        Objects.equals(limit.positive(), outputTokens().positive()) && !isMixture();
    if (limit.positive() != null && !standsAsLength) {
      settings.offerLabels(
          Map.of(WorkloadSetting.TOKEN_LIMIT.label(), limit.word()), limit.source());
    }
  }

  private DocNode mixture() {
    return dataset
        .at("prompts.sequence_distribution")
        .or(config.at("input.prompt.sequence_distribution"));
  }

  private boolean isMixture() {
    return !mixture().json().isEmpty() || mixture().json().isTextual();
  }

  private static void addSpread(
      List<String> spread, String side, DocNode length, DocNode flatDeviation) {
    for (String shape :
        List.of("stddev", "median", "peaks", "points", "p50", "p99", "min", "max")) {
      DocNode value =
          shape.equals("stddev") && flatDeviation.exists() ? flatDeviation : length.at(shape);
      if (value.json().isContainerNode() ? !value.json().isEmpty() : value.positive() != null) {
        spread.add(side + " " + shape + " " + numbersOf(value.json()));
      }
    }
  }

  /** In key order and without zeros, so that a default that is written equals one that is not. */
  private static String numbersOf(JsonNode value) {
    if (value.isObject()) {
      return value.properties().stream()
          .filter(field -> !numbersOf(field.getValue()).equals("0"))
          .sorted(Map.Entry.comparingByKey())
          .map(field -> field.getKey() + "=" + numbersOf(field.getValue()))
          .collect(Collectors.joining(" ", "(", ")"));
    }
    return value.isArray()
        ? value.valueStream().map(NvidiaPrompts::numbersOf).collect(Collectors.joining(";"))
        : value.asText();
  }

  private static String shortened(String spread) {
    return spread.length() <= MAX_SPREAD_TEXT ? spread : "mixture " + Ids.of(spread);
  }

  boolean lengthEnforced() {
    Double least = extra.at("min_tokens").positive();
    Double asked = outputTokens().positive();
    return extra.at("ignore_eos").isTrue()
        || extra.at("nvext.ignore_eos").isTrue()
        || output().at("deterministic").isTrue()
        || config.at("output_tokens_mean_deterministic").isTrue()
        || (least != null && asked != null && least >= 0.8 * asked);
  }
}
