package dev.benchstream.analyze.stats;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The load that a run's timestamps show. A step of the clock looks like a gap with no request in
 * flight, far longer than any other wait; the figures here leave such gaps out.
 */
public final class Traffic {
  private static final long SHORTEST_STEP_NANOS = Duration.ofSeconds(10).toNanos();

  /** Of 20 or more Poisson arrivals, the longest wait is almost never this many times the next. */
  private static final int STEP_TO_LONGEST_WAIT = 5;

  private static final int LEAST_REQUESTS_FOR_STEP = 10;
  private static final int MOST_STEPS = 3;

  /** The requests between two steps of the clock. Times are epoch nanoseconds. */
  public record Stretch(int requests, long firstSent, long lastSent) {}

  private final long[] sent;
  private final long[] done;
  private final List<Stretch> stretches = new ArrayList<>();
  private double busyNanos;

  /** Takes over the starts and ends of at least one request, and sorts each. */
  public Traffic(long[] starts, long[] ends) {
    sent = starts;
    done = ends;
    RadixSort.sort(sent);
    RadixSort.sort(done);
    int from = 0;
    for (int step : steps()) {
      addStretch(from, step);
      from = step;
    }
    addStretch(from, sent.length);
  }

  private void addStretch(int from, int to) {
    stretches.add(new Stretch(to - from, sent[from], sent[to - 1]));
    for (int i = from; i < to; i++) {
      busyNanos += (double) (Math.min(done[i], sent[to - 1]) - sent[i]);
    }
  }

  /** The first request after each step, in order. */
  private List<Integer> steps() {
    if (sent.length < LEAST_REQUESTS_FOR_STEP) {
      return List.of();
    }
    List<Integer> longest =
        IntStream.range(1, sent.length)
            .filter(i -> idleBefore(i) > SHORTEST_STEP_NANOS)
            .boxed()
            .sorted(Comparator.comparingLong(this::idleBefore).reversed())
            .limit(MOST_STEPS)
            .toList();
    for (int count = longest.size(); count > 0; count--) {
      List<Integer> steps = longest.subList(0, count);
      long longestWait =
          IntStream.range(1, sent.length)
              .filter(i -> !steps.contains(i))
              .mapToLong(i -> sent[i] - sent[i - 1])
              .max()
              .orElse(0);
      if (idleBefore(steps.get(count - 1)) / STEP_TO_LONGEST_WAIT > longestWait) {
        return steps.stream().sorted().toList();
      }
    }
    return List.of();
  }

  private long idleBefore(int request) {
    return sent[request] - done[request - 1];
  }

  /** In order of their stamps; one if the clock never stepped. */
  public List<Stretch> stretches() {
    return List.copyOf(stretches);
  }

  private double sendingNanos() {
    return stretches.stream().mapToDouble(each -> (double) (each.lastSent - each.firstSent)).sum();
  }

  /** The mean time from one request to the next. */
  public double spacingSeconds() {
    return sendingNanos() / 1e9 / Math.max(1, sent.length - stretches.size());
  }

  /** How far the clock stepped in all. */
  public double steppedSeconds() {
    return (sent[sent.length - 1] - sent[0]) / 1e9
        - sendingNanos() / 1e9
        - (stretches.size() - 1) * spacingSeconds();
  }

  /** From the first request to the last reply. */
  public double seconds() {
    return (done[done.length - 1] - sent[0]) / 1e9 - steppedSeconds();
  }

  /** Until the last request was sent, since every run drains after that; NaN for a single burst. */
  public double meanInFlight() {
    return busyNanos / sendingNanos();
  }

  /** One request that starts as another ends does not overlap it. */
  public int peakInFlight() {
    int peak = 1;
    int ended = 0;
    for (int started = 0; started < sent.length; started++) {
      while (ended < done.length && done[ended] <= sent[started]) {
        ended++;
      }
      peak = Math.max(peak, started + 1 - ended);
    }
    return peak;
  }
}
