package dev.benchstream.analyze.stats;

import dev.benchstream.schemas.event.Request;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.metric.Slice;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Sums successful requests' latencies by input length and by turn, in constant memory. */
final class Slicer {
  private static final List<Metric> METRICS = Slice.METRICS;

  private final Dimension byLength = new Dimension(Slice.By.INPUT_TOKENS);
  private final Dimension byTurn = new Dimension(Slice.By.TURN);

  /** Of logarithms, in whole numbers so that the order of arrival cannot change them. */
  private static final class Sums {
    private static final double SCALE = 1e7;

    private long count;
    private long logs;
    private long squares;

    void add(double log) {
      count++;
      logs += Math.round(log * SCALE);
      squares += Math.round(log * log * SCALE);
    }

    double mean() {
      return logs / SCALE / count;
    }

    double deviation() {
      return Math.sqrt(Math.max(0, squares / SCALE / count - mean() * mean()));
    }
  }

  private static final class Dimension {
    private final Slice.By by;

    /** By metric, and then by slice. */
    private final Sums[][] sums;

    Dimension(Slice.By by) {
      this.by = by;
      sums = new Sums[METRICS.size()][by.starts().size()];
    }

    void add(int metric, int index, double log) {
      if (sums[metric][index] == null) {
        sums[metric][index] = new Sums();
      }
      sums[metric][index].add(log);
    }

    /** A lone slice would only repeat the run's own figures. */
    List<Slice> slices(int metric) {
      List<Slice> slices = new ArrayList<>();
      for (int index = 0; index < sums[metric].length; index++) {
        Sums own = sums[metric][index];
        if (own != null) {
          slices.add(
              new Slice(
                  by,
                  by.starts().get(index),
                  by.endOf(index),
                  METRICS.get(metric),
                  own.count,
                  Math.exp(own.mean()),
                  own.deviation()));
        }
      }
      return slices.size() > 1 ? slices : List.of();
    }
  }

  void add(Request request) {
    Double tokens = request.inputSequenceLength();
    int length = tokens == null ? -1 : Slice.By.INPUT_TOKENS.indexOf(tokens);
    int turn = Slice.By.TURN.indexOf(request.turn() + 1.0);
    for (int metric = 0; metric < METRICS.size(); metric++) {
      Double millis = request.value(METRICS.get(metric));
      // The whole latency says no more than its two phases, where those are known.
      boolean redundant =
          METRICS.get(metric) == Metric.REQUEST_LATENCY && request.timeToFirstToken() != null;
      if (millis != null && millis > 0 && Double.isFinite(millis) && !redundant) {
        double log = Math.log(millis);
        byTurn.add(metric, turn, log);
        if (length >= 0) {
          byLength.add(metric, length, log);
        }
      }
    }
  }

  List<Slice> slices() {
    return Stream.of(byLength, byTurn)
        .flatMap(dimension -> IntStream.range(0, METRICS.size()).mapToObj(dimension::slices))
        .flatMap(List::stream)
        .toList();
  }
}
