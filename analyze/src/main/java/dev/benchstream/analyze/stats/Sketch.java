package dev.benchstream.analyze.stats;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.TreeMap;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramIterationValue;

/**
 * Any number of values in fixed memory. Percentiles are approximate; the mean and deviation are
 * exact to a millionth of a unit, and kept in integers so that order cannot change them.
 */
final class Sketch {
  private static final double SCALE = 1e6;
  // Eleven days in milliseconds. Keeps the sum of squares within 128 bits.
  private static final double LARGEST = 1e9;

  private final Histogram positive;
  private final Histogram negative;
  private final WideSum sum = new WideSum();
  private final WideSum squares = new WideSum();

  Sketch(int significantDigits) {
    positive = new Histogram(significantDigits);
    negative = new Histogram(significantDigits);
  }

  void add(double value) {
    double size = Math.abs(value);
    long scaled = (long) ((size < LARGEST ? size : LARGEST) * SCALE + 0.5);
    if (value < 0 && scaled != 0) {
      negative.recordValue(scaled);
      sum.add(-1, -scaled);
    } else {
      positive.recordValue(scaled);
      sum.add(0, scaled);
    }
    squares.add(Math.multiplyHigh(scaled, scaled), scaled * scaled);
  }

  double mean() {
    return sum.value().doubleValue() / count() / SCALE;
  }

  double populationDeviation() {
    BigInteger spread =
        squares.value().multiply(BigInteger.valueOf(count())).subtract(sum.value().pow(2));
    return Math.sqrt(spread.doubleValue()) / count() / SCALE;
  }

  Quantiles quantiles() {
    TreeMap<Double, Long> counts = new TreeMap<>();
    collect(negative, -1, counts);
    collect(positive, 1, counts);
    TreeMap<Long, Double> fromRank = new TreeMap<>();
    long seen = 0;
    for (Map.Entry<Double, Long> bucket : counts.entrySet()) {
      fromRank.put(seen, bucket.getKey());
      seen += bucket.getValue();
    }
    long lastRank = seen - 1;
    return percent -> {
      double rank = lastRank * percent / 100;
      double below = fromRank.floorEntry((long) rank).getValue();
      double above = fromRank.floorEntry((long) Math.ceil(rank)).getValue();
      return below + (above - below) * (rank % 1);
    };
  }

  long bytes() {
    return (long) positive.getEstimatedFootprintInBytes() + negative.getEstimatedFootprintInBytes();
  }

  private long count() {
    return positive.getTotalCount() + negative.getTotalCount();
  }

  private static void collect(Histogram histogram, int sign, Map<Double, Long> counts) {
    for (HistogramIterationValue bucket : histogram.recordedValues()) {
      counts.put(
          sign * histogram.medianEquivalentValue(bucket.getValueIteratedTo()) / SCALE,
          bucket.getCountAtValueIteratedTo());
    }
  }

  /** A 128-bit two's-complement sum. */
  private static final class WideSum {
    private long high;
    private long low;

    void add(long addHigh, long addLow) {
      long total = low + addLow;
      high += addHigh + (((low & addLow) | ((low | addLow) & ~total)) >>> 63);
      low = total;
    }

    BigInteger value() {
      return new BigInteger(ByteBuffer.allocate(2 * Long.BYTES).putLong(high).putLong(low).array());
    }
  }
}
