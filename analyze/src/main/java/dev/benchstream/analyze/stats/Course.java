package dev.benchstream.analyze.stats;

import dev.benchstream.analyze.internal.Traffic;
import dev.benchstream.schemas.Activity;
import dev.benchstream.schemas.Profile;
import dev.benchstream.schemas.Request;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A run's measured requests on its own time axis. They arrive in any order, so windows are read
 * from primitive columns rather than kept in buckets that a late request would have missed.
 */
public final class Course {
  private static final int MOST_STEPS = 60;
  private static final int LEAST_REQUESTS_PER_STEP = 5;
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

  private final Meter whole = new Meter();
  private int meteredRows;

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

  /** The span that ends with the latest request; shorter than asked while the run is young. */
  public Activity trailing(Duration span, boolean failuresRecorded) {
    if (span.toNanos() >= last - first) {
      return soFar(failuresRecorded);
    }
    long from = last - span.toNanos();
    Meter meter = new Meter();
    for (int row = 0; row < size; row++) {
      if (ends[row] > from) {
        count(row, meter);
        meter.busy(ends[row] - Math.max(from, starts[row]));
      }
    }
    return meter.over(last - from, failuresRecorded);
  }

  public Activity soFar(boolean failuresRecorded) {
    for (; meteredRows < size; meteredRows++) {
      count(meteredRows, whole);
      whole.busy(ends[meteredRows] - starts[meteredRows]);
    }
    return whole.over(last - first, failuresRecorded);
  }

  List<Profile.Step> timeline(boolean failuresRecorded) {
    if (size == 0 || last - first <= 0) {
      return List.of();
    }
    int steps = Math.max(1, Math.min(MOST_STEPS, size / LEAST_REQUESTS_PER_STEP));
    long width = (last - first) / steps + 1;
    Meter[] meters = Stream.generate(Meter::new).limit(steps).toArray(Meter[]::new);
    for (int row = 0; row < size; row++) {
      long start = starts[row] - first;
      long end = ends[row] - first;
      count(row, meters[(int) (end / width)]);
      for (int step = (int) (start / width); step <= end / width; step++) {
        meters[step].busy(Math.min(end, (step + 1) * width) - Math.max(start, step * width));
      }
    }
    return IntStream.range(0, steps)
        .mapToObj(
            step ->
                new Profile.Step(
                    (step + 1) * width / 1e9, meters[step].over(width, failuresRecorded)))
        .toList();
  }

  /** The most requests in flight at once. One that starts as another ends does not overlap it. */
  public int peakInFlight() {
    return isEmpty() ? 0 : traffic().peakInFlight();
  }

  Traffic traffic() {
    long[] sent = Arrays.copyOf(starts, size);
    long[] done = Arrays.copyOf(ends, size);
    RadixSort.sort(sent);
    RadixSort.sort(done);
    return new Traffic(sent, done);
  }

  long bytes() {
    return (long) starts.length * BYTES_PER_ROW;
  }

  private void count(int row, Meter meter) {
    int at = row * FIGURES;
    if (outcomes[row] == OK) {
      meter.succeeded(figures[at], figures[at + 1], figures[at + 2], figures[at + 3]);
    } else if (outcomes[row] == FAILED) {
      meter.failed();
    }
  }

  private static float orNaN(@Nullable Double value) {
    return value == null ? Float.NaN : value.floatValue();
  }
}
