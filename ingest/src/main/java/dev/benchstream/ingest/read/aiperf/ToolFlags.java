package dev.benchstream.ingest.read.aiperf;

import java.util.List;

/**
 * The flags of aiperf and genai-perf that shape a run's work, each with the place in aiperf's
 * {@code run_config.json} that it fills. The reader of that file then says what they mean.
 */
final class ToolFlags {
  static final String MODELS = "/models/items";
  static final String ENDPOINT = "/endpoint/type";
  static final String PHASE = "/phases/0/";
  static final String DATASET = "/datasets/0/";

  /** A setting, as a JSON pointer, and the flags that set it. */
  record Flag(String place, List<String> names) {}

  static final List<Flag> ALL =
      List.of(
          flag(MODELS, "-m --model --model-names"),
          flag(ENDPOINT, "--endpoint-type"),
          flag(PHASE + "concurrency", "--concurrency --session-concurrency"),
          flag(PHASE + "rate", "--request-rate --user-centric-rate"),
          flag(PHASE + "type", "--arrival-pattern --request-rate-mode"),
          flag(PHASE + "smoothness", "--arrival-smoothness --vllm-burstiness"),
          flag(PHASE + "users", "--num-users"),
          flag(PHASE + "prefill_concurrency", "--prefill-concurrency"),
          flag(PHASE + "concurrency_ramp/duration", "--concurrency-ramp-duration"),
          flag(PHASE + "rate_ramp/duration", "--request-rate-ramp-duration"),
          flag(DATASET + "path", "--input-file"),
          flag(DATASET + "dataset", "--public-dataset"),
          flag(DATASET + "format", "--custom-dataset-type"),
          flag(
              DATASET + "prompts/isl/mean",
              "--isl --synthetic-input-tokens-mean --prompt-input-tokens-mean"),
          flag(
              DATASET + "prompts/isl/stddev",
              "--isl-stddev --synthetic-input-tokens-stddev --prompt-input-tokens-stddev"),
          flag(
              DATASET + "prompts/osl/mean",
              "--osl --output-tokens-mean --prompt-output-tokens-mean"),
          flag(
              DATASET + "prompts/osl/stddev",
              "--osl-stddev --output-tokens-stddev --prompt-output-tokens-stddev"),
          flag(DATASET + "prompts/sequence_distribution", "--seq-dist --sequence-distribution"),
          flag(
              DATASET + "prompts/batch_size",
              "-b --batch-size --batch-size-text --prompt-batch-size"),
          flag(DATASET + "turns/mean", "--conversation-turn-mean --session-turns-mean"),
          flag(
              DATASET + "prefix_prompts/pool_size",
              "--num-prefix-prompts --prefix-prompt-pool-size --prompt-prefix-pool-size"),
          flag(DATASET + "prefix_prompts/length", "--prefix-prompt-length --prompt-prefix-length"),
          flag(DATASET + "prefix_prompts/shared_system_length", "--shared-system-prompt-length"),
          flag(DATASET + "prefix_prompts/user_context_length", "--user-context-prompt-length"),
          flag(DATASET + "images/width/mean", "--image-width-mean"),
          flag(DATASET + "images/height/mean", "--image-height-mean"),
          flag(DATASET + "images/batch_size", "--image-batch-size --batch-size-image"),
          flag(DATASET + "audio/length/mean", "--audio-length-mean"),
          flag(DATASET + "audio/batch_size", "--audio-batch-size --batch-size-audio"));

  private ToolFlags() {}

  private static Flag flag(String place, String names) {
    return new Flag(place, List.of(names.split(" ")));
  }
}
