package dev.benchstream.analyze.stats;

import java.math.BigInteger;
import java.nio.ByteBuffer;

/**
 * Any number of values in little memory. Percentiles are approximate; the mean and deviation are
 * exact to a millionth of a unit, and kept in integers so that order cannot change them.
 *
 * <p>A value's bucket is the leading bits of its float. A large run adds 30 million values, and a
 * general histogram library took a fifth of its whole time.
 */
final class Sketch {
  private static final double SCALE = 1e6;
  // Eleven days in milliseconds. Keeps the sum of squares within 128 bits.
  private static final double LARGEST = 1e9;
  private static final int FRACTION_BITS = 23;
  private static final int SIGNS_AND_EXPONENTS = 512;

  private final int keptBits;

  /** Counts by sign and exponent, and then by the leading bits of the fraction. */
  private final long[][] pages = new long[SIGNS_AND_EXPONENTS][];

  private int pagesUsed;
  private long count;
  private long sumHigh;
  private long sumLow;
  private long squaresHigh;
  private long squaresLow;

  /** Percentiles are within one part in 2 to the power of {@code keptBits + 1}. */
  Sketch(int keptBits) {
    this.keptBits = keptBits;
  }

  void add(double value) {
    int bits = Float.floatToRawIntBits((float) value);
    long[] page = pages[bits >>> FRACTION_BITS];
    if (page == null) {
      page = new long[1 << keptBits];
      pages[bits >>> FRACTION_BITS] = page;
      pagesUsed++;
    }
    page[(bits >>> (FRACTION_BITS - keptBits)) & (page.length - 1)]++;
    count++;

    long scaled =
        (long)
            Math.rint((Math.abs(value) < LARGEST ? value : Math.copySign(LARGEST, value)) * SCALE);
    sumHigh += (scaled >> 63) + carry(sumLow, scaled);
    sumLow += scaled;
    squaresHigh += Math.multiplyHigh(scaled, scaled) + carry(squaresLow, scaled * scaled);
    squaresLow += scaled * scaled;
  }

  private static long carry(long one, long other) {
    return ((one & other) | ((one | other) & ~(one + other))) >>> 63;
  }

  private static BigInteger wide(long high, long low) {
    return new BigInteger(ByteBuffer.allocate(2 * Long.BYTES).putLong(high).putLong(low).array());
  }

  double mean() {
    return wide(sumHigh, sumLow).doubleValue() / count / SCALE;
  }

  double populationDeviation() {
    BigInteger spread =
        wide(squaresHigh, squaresLow)
            .multiply(BigInteger.valueOf(count))
            .subtract(wide(sumHigh, sumLow).pow(2));
    return Math.sqrt(spread.doubleValue()) / count / SCALE;
  }

  Quantiles quantiles() {
    return percent -> {
      double rank = (count - 1) * percent / 100;
      double below = valueAt((long) rank);
      return below + (valueAt((long) Math.ceil(rank)) - below) * (rank % 1);
    };
  }

  /** The middle of the bucket that holds this rank, from 0. */
  private double valueAt(long rank) {
    long seen = 0;
    int half = SIGNS_AND_EXPONENTS / 2;
    for (int order = 0; order < SIGNS_AND_EXPONENTS; order++) {
      // Negative floats have the upper half of the bit patterns, in falling order.
      boolean negative = order < half;
      int index = negative ? SIGNS_AND_EXPONENTS - 1 - order : order - half;
      long[] page = pages[index];
      for (int i = 0; page != null && i < page.length; i++) {
        int bucket = negative ? page.length - 1 - i : i;
        seen += page[bucket];
        if (seen > rank) {
          return index % half == 0
              ? 0
              : Float.intBitsToFloat(
                  index << FRACTION_BITS | (2 * bucket + 1) << (FRACTION_BITS - keptBits - 1));
        }
      }
    }
    throw new IllegalArgumentException("rank " + rank + " of " + count);
  }

  long bytes() {
    return pagesUsed * ((long) Long.BYTES << keptBits);
  }
}
