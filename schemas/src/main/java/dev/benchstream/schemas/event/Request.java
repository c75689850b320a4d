package dev.benchstream.schemas.event;

import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.text.Word;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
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

  public static Builder builder(long id) {
    return new Builder(id);
  }

  /** Starts as a measured, successful first turn with nothing known about it. */
  public static final class Builder {
    private final long id;
    private final Map<Metric, Double> values = new EnumMap<>(Metric.class);
    private @Nullable Long startNanos;
    private @Nullable Long endNanos;
    private Outcome outcome = Outcome.OK;
    private boolean warmup;
    private @Nullable Long prompt;
    private int turn;
    private @Nullable String error;
    private ChunkGaps gaps = ChunkGaps.NONE;

    private Builder(long id) {
      this.id = id;
    }

    public Builder span(long startNanos, long endNanos) {
      this.startNanos = startNanos;
      this.endNanos = endNanos;
      return this;
    }

    public Builder outcome(Outcome outcome) {
      this.outcome = outcome;
      return this;
    }

    public Builder failed(String error) {
      this.error = error;
      return outcome(Outcome.FAILED);
    }

    public Builder warmup(boolean warmup) {
      this.warmup = warmup;
      return this;
    }

    public Builder prompt(@Nullable Long prompt, int turn) {
      this.prompt = prompt;
      this.turn = turn;
      return this;
    }

    /** Sets one of {@link #METRICS}. A value that is not finite stays unknown. */
    public Builder set(Metric metric, double value) {
      if (Double.isFinite(value)) {
        values.put(metric, value);
      }
      return this;
    }

    public Builder gaps(float[] millis) {
      gaps = new ChunkGaps(millis);
      return this;
    }

    public Request build() {
      return new Request(
          id,
          startNanos,
          endNanos,
          outcome,
          warmup,
          prompt,
          turn,
          error,
          values.get(Metric.REQUEST_LATENCY),
          values.get(Metric.TIME_TO_FIRST_TOKEN),
          values.get(Metric.TIME_TO_SECOND_TOKEN),
          values.get(Metric.TIME_TO_FIRST_OUTPUT_TOKEN),
          values.get(Metric.INTER_TOKEN_LATENCY),
          values.get(Metric.OUTPUT_TOKEN_THROUGHPUT_PER_USER),
          values.get(Metric.INPUT_SEQUENCE_LENGTH),
          values.get(Metric.OUTPUT_SEQUENCE_LENGTH),
          values.get(Metric.OUTPUT_TOKEN_COUNT),
          values.get(Metric.REASONING_TOKEN_COUNT),
          values.get(Metric.USAGE_PROMPT_CACHE_READ_TOKENS),
          values.get(Metric.OSL_MISMATCH_DIFF_PCT),
          gaps);
    }
  }
}
