package dev.benchstream.analyze.stats;

import dev.benchstream.schemas.event.Request;
import dev.benchstream.schemas.run.Activity;
import dev.benchstream.schemas.run.Profile;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A run's measured requests on its own time axis. They arrive in any order, so windows are read
 * from primitive columns rather than kept in buckets that a late request would have missed.
 */
public final class RequestTimeline {
  private static final int MOST_STEPS = 60;
  private static final int LEAST_REQUESTS_PER_STEP = 5;
  private static final long RECENT_NANOS = Duration.ofMinutes(1).toNanos();
  private static final long SHORTEST_SPAN_NANOS = Duration.ofSeconds(1).toNanos();

  /** A request that is still in flight may be older than any that has ended. */
  private static final double LONGEST_OVER_SEEN = 1.2;

  private static final int FIGURES = 4;
  private static final int BYTES_PER_ROW = 2 * Long.BYTES + FIGURES * Float.BYTES + 1;
  private static final byte OK = 0;
  private static final byte FAILED = 1;
  private static final byte OTHER = 2;

  private long[] starts = new long[16];
  private long[] ends = new long[16];
  private float[] figures = new float[16 * FIGURES];
  private byte[] outcomes = new byte[16];
  private int size;
  private long first = Long.MAX_VALUE;
  private long last = Long.MIN_VALUE;

  private final WindowAccumulator whole = new WindowAccumulator();
  private final SpanTotals wholeWork = new SpanTotals();
  private int countedRows;
  private boolean lasting;

  void add(Request request, long start, long end) {
    if (size == starts.length) {
      int capacity = size + size / 2;
      starts = Arrays.copyOf(starts, capacity);
      ends = Arrays.copyOf(ends, capacity);
      figures = Arrays.copyOf(figures, capacity * FIGURES);
      outcomes = Arrays.copyOf(outcomes, capacity);
    }
    starts[size] = start;
    ends[size] = Math.max(start, end);
    figures[size * FIGURES] = orNaN(request.timeToFirstToken());
    figures[size * FIGURES + 1] = orNaN(request.interTokenLatency());
    figures[size * FIGURES + 2] = orNaN(request.requestLatency());
    figures[size * FIGURES + 3] = orNaN(request.outputSequenceLength());
    outcomes[size] =
        switch (request.outcome()) {
          case OK -> OK;
          case FAILED -> FAILED;
          case CANCELLED, EMPTY -> OTHER;
        };
    first = Math.min(first, start);
    last = Math.max(last, ends[size]);
    lasting |= end > start;
    size++;
  }

  /** True when no measured request has timestamps; the other methods then have nothing to say. */
  public boolean isEmpty() {
    return size == 0;
  }

  public Instant start() {
    return Instant.EPOCH.plusNanos(first);
  }

  public Instant end() {
    return Instant.EPOCH.plusNanos(last);
  }

  /**
   * A request is reported only when it ends, so the latest stretch of an arriving run lacks those
   * still in flight. This is where that stretch begins; null while it is all of the run.
   */
  public @Nullable Instant knownUntil() {
    long longest = 0;
    for (int row = 0; row < size; row++) {
      if (last - ends[row] <= RECENT_NANOS) {
        longest = Math.max(longest, ends[row] - starts[row]);
      }
    }
    long until = last - (long) (LONGEST_OVER_SEEN * longest);
    return until - first < SHORTEST_SPAN_NANOS ? null : Instant.EPOCH.plusNanos(until);
  }

  /** Its load and token rate are those of a span as long that ends at {@code knownUntil}. */
  public Activity trailing(Duration span, boolean failuresRecorded, @Nullable Instant knownUntil) {
    if (span.toNanos() >= last - first) {
      return soFar(failuresRecorded, knownUntil);
    }
    long from = last - span.toNanos();
    WindowAccumulator ended = new WindowAccumulator();
    for (int row = 0; row < size; row++) {
      if (ends[row] > from) {
        count(row, ended);
      }
    }
    long to = nanosOf(knownUntil);
    long earlier = Math.max(first, to - span.toNanos());
    return ended.over(last - from, work(earlier, to).over(to - earlier, lasting), failuresRecorded);
  }

  /** Its load and token rate are those up to {@code knownUntil}. */
  public Activity soFar(boolean failuresRecorded, @Nullable Instant knownUntil) {
    for (; countedRows < size; countedRows++) {
      count(countedRows, whole);
      addWork(countedRows, Long.MIN_VALUE, Long.MAX_VALUE, wholeWork);
    }
    long to = nanosOf(knownUntil);
    return whole.over(
        last - first, wholeWork.less(work(to, last)).over(to - first, lasting), failuresRecorded);
  }

  private long nanosOf(@Nullable Instant knownUntil) {
    return knownUntil == null ? first : ChronoUnit.NANOS.between(Instant.EPOCH, knownUntil);
  }

  private SpanTotals work(long from, long to) {
    SpanTotals work = new SpanTotals();
    for (int row = 0; row < size; row++) {
      if (ends[row] > from && starts[row] <= to) {
        addWork(row, from, to, work);
      }
    }
    return work;
  }

  /** Adds what a request did after one time, up to another. */
  private void addWork(int row, long from, long to, SpanTotals work) {
    double tokens =
        outcomes[row] == OK
            ? figures[row * FIGURES + 3] * (shareMade(row, to) - shareMade(row, from))
            : 0;
    work.add(Math.min(ends[row], to) - Math.max(starts[row], from), tokens);
  }

  /** Tokens come evenly from the first to the request's end; without streaming, from its start. */
  private double shareMade(int row, long time) {
    if (time >= ends[row] || time <= starts[row]) {
      return time >= ends[row] ? 1 : 0;
    }
    float firstToken = figures[row * FIGURES];
    double waited = firstToken > 0 ? firstToken * 1e6 : 0;
    double making = (double) (time - starts[row]) - waited;
    return making <= 0 ? 0 : making / ((double) (ends[row] - starts[row]) - waited);
  }

  List<Profile.Step> steps(boolean failuresRecorded) {
    if (size == 0 || last - first <= 0) {
      return List.of();
    }
    int steps = Math.max(1, Math.min(MOST_STEPS, size / LEAST_REQUESTS_PER_STEP));
    long width = (last - first) / steps + 1;
    List<WindowAccumulator> ended = Stream.generate(WindowAccumulator::new).limit(steps).toList();
    List<SpanTotals> work = Stream.generate(SpanTotals::new).limit(steps).toList();
    for (int row = 0; row < size; row++) {
      int lastStep = (int) ((ends[row] - first) / width);
      count(row, ended.get(lastStep));
      for (int step = (int) ((starts[row] - first) / width); step <= lastStep; step++) {
        long from = first + step * width - 1;
        addWork(row, from, from + width, work.get(step));
      }
    }
    return IntStream.range(0, steps)
        .mapToObj(
            step ->
                new Profile.Step(
                    (step + 1) * width / 1e9,
                    ended
                        .get(step)
                        .over(width, work.get(step).over(width, lasting), failuresRecorded)))
        .toList();
  }

  Traffic traffic() {
    return new Traffic(Arrays.copyOf(starts, size), Arrays.copyOf(ends, size));
  }

  long bytes() {
    return (long) starts.length * BYTES_PER_ROW;
  }

  private void count(int row, WindowAccumulator ended) {
    int at = row * FIGURES;
    if (outcomes[row] == OK) {
      ended.succeeded(figures[at], figures[at + 1], figures[at + 2]);
    } else if (outcomes[row] == FAILED) {
      ended.failed();
    }
  }

  private static float orNaN(@Nullable Double value) {
    return value == null ? Float.NaN : value.floatValue();
  }
}
