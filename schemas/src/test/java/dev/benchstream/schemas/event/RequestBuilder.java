package dev.benchstream.schemas.event;

import dev.benchstream.schemas.event.Request.Outcome;
import dev.benchstream.schemas.metric.Metric;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Starts as a measured, successful first turn with nothing known about it. */
public final class RequestBuilder {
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

  public RequestBuilder(long id) {
    this.id = id;
  }

  public RequestBuilder span(long startNanos, long endNanos) {
    this.startNanos = startNanos;
    this.endNanos = endNanos;
    return this;
  }

  public RequestBuilder outcome(Outcome outcome) {
    this.outcome = outcome;
    return this;
  }

  public RequestBuilder failed(String error) {
    this.error = error;
    return outcome(Outcome.FAILED);
  }

  public RequestBuilder warmup(boolean warmup) {
    this.warmup = warmup;
    return this;
  }

  public RequestBuilder prompt(@Nullable Long prompt, int turn) {
    this.prompt = prompt;
    this.turn = turn;
    return this;
  }

  /** Sets one of {@link Request#METRICS}. A value that is not finite stays unknown. */
  public RequestBuilder set(Metric metric, double value) {
    if (Double.isFinite(value)) {
      values.put(metric, value);
    }
    return this;
  }

  public RequestBuilder gaps(float[] millis) {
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
