package dev.benchstream.analyze.stats;

import dev.benchstream.schemas.metric.Distribution;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.metric.Stat;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.commons.math3.stat.descriptive.moment.Mean;
import org.apache.commons.math3.stat.descriptive.moment.StandardDeviation;
import org.jspecify.annotations.Nullable;

/** The values of one metric: all of them up to a limit, and a sketch of them beyond it. */
final class Sample {
  /** Up to this many values, a run's final statistics are exact. */
  static final int EXACT_LIMIT = 500_000;

  private final int exactLimit;
  private final int sketchBits;
  private double[] values = new double[8];
  private @Nullable Sketch sketch;
  private long count;
  private long sorted;
  private double min = Double.POSITIVE_INFINITY;
  private double max = Double.NEGATIVE_INFINITY;

  private Sample(int exactLimit, int sketchBits) {
    this.exactLimit = exactLimit;
    this.sketchBits = sketchBits;
  }

  /** For final statistics. Past the limit, percentiles are within 0.1%. */
  static Sample precise() {
    return new Sample(EXACT_LIMIT, 10);
  }

  /** For figures that are worked out every second. Percentiles are within 0.4%. */
  static Sample quick() {
    return new Sample(2_000, 7);
  }

  void add(double value) {
    if (value < min) {
      min = value;
    }
    if (value > max) {
      max = value;
    }
    if (sketch != null) {
      sketch.add(value);
    } else {
      keep(value);
    }
    count++;
  }

  /** Adds the finite ones. A loop of its own, which is small enough to be compiled early. */
  void addAll(float[] more) {
    for (float value : more) {
      if (Float.isFinite(value)) {
        add(value);
      }
    }
  }

  private void keep(double value) {
    if (count == exactLimit) {
      Sketch started = new Sketch(sketchBits);
      Arrays.stream(values, 0, exactLimit).forEach(started::add);
      started.add(value);
      sketch = started;
      values = new double[0];
      return;
    }
    if (count == values.length) {
      values = Arrays.copyOf(values, Math.min(exactLimit, values.length * 2));
    }
    values[(int) count] = value;
  }

  long count() {
    return count;
  }

  long bytes() {
    return sketch != null ? sketch.bytes() : (long) values.length * Double.BYTES;
  }

  /** Needs at least one value, as do the methods below. */
  Quantiles quantiles() {
    if (sketch != null) {
      Quantiles rough = sketch.quantiles();
      return percent -> Math.max(min, Math.min(max, rough.at(percent)));
    }
    sort();
    // R-7, which is NumPy's default and so the tools'. Commons Math would select in sorted values
    // anew.
    return percent -> {
      double rank = 1 + (count - 1) * (percent / 100);
      int below = (int) rank;
      return below == count
          ? values[below - 1]
          : values[below - 1] + (rank - below) * (values[below] - values[below - 1]);
    };
  }

  private void sort() {
    if (sorted < count) {
      RadixSort.sort(values, (int) count);
      sorted = count;
    }
  }

  Distribution distribution(Metric metric) {
    Map<Stat, Double> stats = new EnumMap<>(Map.of(Stat.MIN, min, Stat.MAX, max));
    if (sketch != null) {
      stats.put(Stat.AVG, sketch.mean());
      stats.put(Stat.STD, sketch.populationDeviation());
    } else {
      // Sorted first, so that arrival order cannot change the last digit of a sum.
      sort();
      stats.put(Stat.AVG, new Mean().evaluate(values, 0, (int) count));
      stats.put(Stat.STD, new StandardDeviation(false).evaluate(values, 0, (int) count));
    }
    Quantiles quantiles = quantiles();
    Stat.PERCENTILES.forEach(stat -> stats.put(stat, quantiles.at(stat.percent())));
    return Distribution.of(metric, count, stats, sketch != null);
  }

  /** Nearest-rank percentiles, as if each failure had taken for ever; endless ones are left out. */
  Distribution withFailures(Metric metric, long failures) {
    Map<Stat, Double> stats = new EnumMap<>(Map.of(Stat.MIN, min));
    Quantiles quantiles = quantiles();
    for (Stat stat : Stat.PERCENTILES) {
      long rank = ((count + failures) * stat.percent() + 99) / 100;
      if (rank <= count) {
        stats.put(stat, rank == 1 ? min : quantiles.at(100.0 * (rank - 1) / (count - 1)));
      }
    }
    return Distribution.of(metric, count + failures, stats, sketch != null);
  }

  /** The minimum, every whole percentile, and the maximum. */
  List<Double> outline() {
    Quantiles quantiles = quantiles();
    return IntStream.rangeClosed(0, 100)
        .mapToObj(percent -> percent == 0 ? min : quantiles.at(percent))
        .toList();
  }
}
