package dev.benchstream.ingest.read.console;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The settings that a serving benchmark prints before it runs, as Python's {@code Namespace(a=1)},
 * and what the tool makes of them afterwards.
 */
final class Arguments {
  static final String SIGN = "Namespace(";

  /** vLLM's general lengths, and the data sets whose own lengths they replace. */
  private static final Map<String, List<String>> LENGTHS =
      Map.of(
          "input_len",
          List.of("random", "sonnet"),
          "output_len",
          List.of(
              "random", "sonnet", "sharegpt", "custom", "hf", "spec_bench", "prefix_repetition"));

  /** The data sets with which SGLang sends num_prompts requests. Its others may run out. */
  private static final Set<String> FILLED_BY_SGLANG =
      Set.of("", "random", "random-ids", "image", "random-image", "sharegpt");

  /** Arguments whose names begin so are printed always, but apply only to these data sets. */
  private static final Map<String, String> OWNERS =
      Map.ofEntries(
          Map.entry("agentic_", "agentic-trace"),
          Map.entry("asr_", "hf"),
          Map.entry("blazedit_", "hf"),
          Map.entry("custom_", "custom"),
          Map.entry("gsp_", "generated-shared-prefix"),
          Map.entry("image_", "image"),
          Map.entry("random_image_", "image"),
          Map.entry("random_mm_", "random-mm"),
          Map.entry("spec_bench_", "spec_bench"),
          Map.entry("speed_bench_", "speed"),
          Map.entry("timed_trace_", "timed_trace"));

  private final ObjectNode values;

  private Arguments(ObjectNode values) {
    this.values = values;
  }

  /** A server prints its arguments in the same way. */
  static boolean areIn(String line) {
    return line.contains(SIGN) && line.contains("num_prompts=");
  }

  static ObjectNode read(String line) {
    return new Arguments(PythonText.keywords(line, line.indexOf(SIGN) + SIGN.length())).resolved();
  }

  /** For a run that printed no figures, by which the tools are told apart otherwise. */
  static String toolOf(ObjectNode values) {
    boolean sglang =
        values.has("disable_ignore_eos")
            || (values.path("backend").asText().startsWith("sglang") && !values.has("burstiness"));
    return sglang ? "sglang" : values.has("non_streaming") ? "trtllm" : "vllm";
  }

  private ObjectNode resolved() {
    String dataset = values.path("dataset_name").asText("");
    // Every vLLM that has --output-len ignores EOS with these data sets, whatever it prints.
    if (values.has("output_len")
        && Set.of("random", "random-mm", "timed_trace").contains(dataset)) {
      values.put("ignore_eos", true);
    }
    values.removeIf(JsonNode::isNull);
    LENGTHS.forEach(
        (general, datasets) -> {
          JsonNode length = values.remove(general);
          if (length != null) {
            datasets.forEach(name -> values.set(name + "_" + general, length));
          }
        });
    if (dataset.equals("timed_trace") && !values.has("self_timed")) {
      values.put("self_timed", true);
    }
    resolveImageSizes();
    resolveRequests(dataset);
    ObjectNode inForce = values.deepCopy();
    inForce.properties().removeIf(argument -> isOfAnother(argument.getKey(), dataset));
    return values.set("arguments", inForce);
  }

  private static boolean isOfAnother(String argument, String dataset) {
    return OWNERS.entrySet().stream()
        .anyMatch(
            owner -> argument.startsWith(owner.getKey()) && !dataset.contains(owner.getValue()));
  }

  /** From {@code {(256, 256, 1): 0.5}} to {@code ["256x256x1:0.5"]}. */
  private void resolveImageSizes() {
    if (values.get("random_mm_bucket_config") instanceof ObjectNode shares) {
      ArrayNode sizes = values.putArray("random_mm_bucket_config");
      shares
          .propertyStream()
          .filter(size -> size.getValue().asDouble() > 0)
          .map(
              size ->
                  size.getKey().replaceAll("[^\\d,]", "").replace(',', 'x')
                      + ":"
                      + size.getValue().asDouble())
          .sorted()
          .forEach(sizes::add);
    }
  }

  /** Failures are counted from num_prompts, so it must be what was sent, or absent. */
  private void resolveRequests(String dataset) {
    long asked = values.path("num_prompts").asLong();
    long prefixes = values.path("prefix_repetition_num_prefixes").asLong();
    if (dataset.equals("generated-shared-prefix")) {
      asked =
          values.path("gsp_num_turns").asLong(1) > 1
              ? 0
              : values.path("gsp_num_groups").asLong()
                  * values.path("gsp_prompts_per_group").asLong();
    } else if (dataset.equals("prefix_repetition") && prefixes > 0) {
      asked -= asked % prefixes;
    } else if (toolOf(values).equals("sglang")
        ? !FILLED_BY_SGLANG.contains(dataset)
        : dataset.equals("timed_trace")
            || (values.path("no_oversample").asBoolean() && !dataset.startsWith("random"))) {
      asked = 0;
    }
    if (asked > 0) {
      values.put("num_prompts", asked);
    } else {
      values.remove("num_prompts");
    }
  }
}
