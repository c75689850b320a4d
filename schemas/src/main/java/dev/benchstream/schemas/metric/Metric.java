package dev.benchstream.schemas.metric;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.benchstream.schemas.text.Word;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** The metric catalogue: aiperf's names, whatever the tool, with times in milliseconds. */
public enum Metric implements Word {
  TIME_TO_FIRST_TOKEN("TTFT", "ms", Worse.HIGHER),
  TIME_TO_SECOND_TOKEN("time to second token", "ms", Worse.HIGHER),
  TIME_TO_FIRST_OUTPUT_TOKEN("time to first output token", "ms", Worse.HIGHER),
  INTER_TOKEN_LATENCY("ITL", "ms", Worse.HIGHER),
  INTER_CHUNK_LATENCY("inter-chunk latency", "ms", Worse.HIGHER),
  REQUEST_LATENCY("latency", "ms", Worse.HIGHER),
  /** Latency with each failure counted as endless; a percentile that falls on one is absent. */
  ADJ_REQUEST_LATENCY("latency with failures", "ms", Worse.HIGHER),
  OUTPUT_TOKEN_THROUGHPUT("output throughput", "tokens/sec", Worse.LOWER),
  INPUT_TOKEN_THROUGHPUT("input throughput", "tokens/sec", Worse.LOWER),
  TOTAL_TOKEN_THROUGHPUT("total throughput", "tokens/sec", Worse.LOWER),
  REQUEST_THROUGHPUT("request throughput", "requests/sec", Worse.LOWER),
  GOODPUT("goodput", "requests/sec", Worse.LOWER),
  OUTPUT_TOKEN_THROUGHPUT_PER_USER("throughput per user", "tokens/sec/user", Worse.LOWER),
  /** Output length over latency, so it includes TTFT: never comparable with the per-user figure. */
  E2E_OUTPUT_TOKEN_THROUGHPUT("end-to-end throughput per user", "tokens/sec/user", Worse.LOWER),
  PREFILL_THROUGHPUT_PER_USER("prefill throughput per user", "tokens/sec/user", Worse.LOWER),
  /** Failures among attempts, without the cancellations that were asked for. */
  REQUEST_ERROR_RATE("error rate", "%", Worse.HIGHER),
  INPUT_SEQUENCE_LENGTH("input length", "tokens", Worse.NEITHER),
  OUTPUT_SEQUENCE_LENGTH("output length", "tokens", Worse.NEITHER),
  OUTPUT_TOKEN_COUNT("non-reasoning output", "tokens", Worse.NEITHER),
  REASONING_TOKEN_COUNT("reasoning output", "tokens", Worse.NEITHER),
  USAGE_PROMPT_CACHE_READ_TOKENS("cached input", "tokens", Worse.NEITHER),
  OSL_MISMATCH_DIFF_PCT("output length against the request's", "%", Worse.NEITHER),
  BENCHMARK_DURATION("duration", "sec", Worse.NEITHER);

  /** Which way a metric moves when things get worse. */
  public enum Worse implements Word {
    HIGHER,
    LOWER,
    NEITHER
  }

  private static final Map<String, Metric> BY_WORD =
      Arrays.stream(values()).collect(Collectors.toUnmodifiableMap(Metric::word, m -> m));

  private final String word = name().toLowerCase(Locale.ROOT);
  private final String title;
  private final String unit;
  private final Worse worse;

  Metric(String title, String unit, Worse worse) {
    this.title = title;
    this.unit = unit;
    this.worse = worse;
  }

  public static Optional<Metric> named(String word) {
    return Optional.ofNullable(BY_WORD.get(word));
  }

  @JsonValue
  @Override
  public String word() {
    return word;
  }

  public String title() {
    return title;
  }

  public String unit() {
    return unit;
  }

  public Worse worse() {
    return worse;
  }
}
