package dev.benchstream.schemas.metric;

import dev.benchstream.schemas.text.Word;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One latency of those of a run's requests that have about the same input length or turn.
 *
 * @param over with {@code upTo}, the requests' input tokens or turn, counted from 1
 * @param upTo null for the last slice, which has no end
 * @param geometricMean in milliseconds. Unlike medians, those of neighbouring slices combine
 * @param logDeviation the standard deviation of the values' natural logarithms
 */
public record Slice(
    By by,
    int over,
    @Nullable Integer upTo,
    Metric metric,
    long count,
    double geometricMean,
    double logDeviation) {

  public static final List<Metric> METRICS =
      List.of(Metric.TIME_TO_FIRST_TOKEN, Metric.INTER_TOKEN_LATENCY, Metric.REQUEST_LATENCY);

  /** What requests are sorted by. The bounds are fixed, so that any two runs can be compared. */
  public enum By implements Word {
    INPUT_TOKENS(0, 250, 500, 1_000, 2_000, 4_000, 8_000, 16_000, 32_000, 64_000, 128_000),
    TURN(0, 1, 2, 4, 8, 16);

    @SuppressWarnings("ImmutableEnumChecker")
    private final List<Integer> starts;

    By(Integer... starts) {
      this.starts = List.of(starts);
    }

    /** Each slice's {@code over}, in order. */
    public List<Integer> starts() {
      return starts;
    }

    /** The slice, from 0, that holds a length or a turn. */
    public int indexOf(double value) {
      int index = 0;
      while (index + 1 < starts.size() && value > starts.get(index + 1)) {
        index++;
      }
      return index;
    }

    public @Nullable Integer endOf(int index) {
      return index + 1 < starts.size() ? starts.get(index + 1) : null;
    }
  }
}
