package dev.benchstream.schemas.event;

import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.text.Word;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One request. Measurements bear the catalogue's names and units, and are null when not measured.
 *
 * @param id a hash of the tool's request id, else of the request's position; unique within a run
 * @param startNanos epoch time of sending; null when the tool keeps no wall-clock stamps
 * @param endNanos epoch time of the last byte; null exactly when {@code startNanos} is
 * @param prompt a hash of the data set entry and turn, which shows a prompt used twice
 * @param turn the turn of its conversation, from 0
 * @param error a failure's HTTP status or exception type; never a message
 */
public record Request(
    long id,
    @Nullable Long startNanos,
    @Nullable Long endNanos,
    Outcome outcome,
    boolean warmup,
    @Nullable Long prompt,
    int turn,
    @Nullable String error,
    @Nullable Double requestLatency,
    @Nullable Double timeToFirstToken,
    @Nullable Double timeToSecondToken,
    @Nullable Double timeToFirstOutputToken,
    @Nullable Double interTokenLatency,
    @Nullable Double outputTokenThroughputPerUser,
    @Nullable Double inputSequenceLength,
    @Nullable Double outputSequenceLength,
    @Nullable Double outputTokenCount,
    @Nullable Double reasoningTokenCount,
    @Nullable Double usagePromptCacheReadTokens,
    @Nullable Double oslMismatchDiffPct,
    ChunkGaps interChunkLatency) {

  /** The metrics that {@link #value} knows. */
  public static final List<Metric> METRICS =
      List.of(
          Metric.REQUEST_LATENCY,
          Metric.TIME_TO_FIRST_TOKEN,
          Metric.TIME_TO_SECOND_TOKEN,
          Metric.TIME_TO_FIRST_OUTPUT_TOKEN,
          Metric.INTER_TOKEN_LATENCY,
          Metric.OUTPUT_TOKEN_THROUGHPUT_PER_USER,
          Metric.INPUT_SEQUENCE_LENGTH,
          Metric.OUTPUT_SEQUENCE_LENGTH,
          Metric.OUTPUT_TOKEN_COUNT,
          Metric.REASONING_TOKEN_COUNT,
          Metric.USAGE_PROMPT_CACHE_READ_TOKENS,
          Metric.OSL_MISMATCH_DIFF_PCT);

  /** How a request ended. */
  public enum Outcome implements Word {
    OK,
    FAILED,
    /** Cancelled on purpose, by the load generator. */
    CANCELLED,
    /** Answered without content, which genai-perf leaves out of its latency figures. */
    EMPTY
  }

  public @Nullable Double value(Metric metric) {
    return switch (metric) {
      case REQUEST_LATENCY -> requestLatency;
      case TIME_TO_FIRST_TOKEN -> timeToFirstToken;
      case TIME_TO_SECOND_TOKEN -> timeToSecondToken;
      case TIME_TO_FIRST_OUTPUT_TOKEN -> timeToFirstOutputToken;
      case INTER_TOKEN_LATENCY -> interTokenLatency;
      case OUTPUT_TOKEN_THROUGHPUT_PER_USER -> outputTokenThroughputPerUser;
      case INPUT_SEQUENCE_LENGTH -> inputSequenceLength;
      case OUTPUT_SEQUENCE_LENGTH -> outputSequenceLength;
      case OUTPUT_TOKEN_COUNT -> outputTokenCount;
      case REASONING_TOKEN_COUNT -> reasoningTokenCount;
      case USAGE_PROMPT_CACHE_READ_TOKENS -> usagePromptCacheReadTokens;
      case OSL_MISMATCH_DIFF_PCT -> oslMismatchDiffPct;
      default -> null;
    };
  }
}
