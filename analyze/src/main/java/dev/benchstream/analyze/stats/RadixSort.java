package dev.benchstream.analyze.stats;

import java.util.Arrays;

/**
 * Sorts a run's columns. A command sorts each only once, and {@link Arrays#sort} is so large that
 * it would be done before it was compiled; these loops are compiled at once.
 */
final class RadixSort {
  private static final int DIGIT_BITS = 11;
  private static final int DIGITS = 1 << DIGIT_BITS;

  /** Below this, clearing the counts costs more than comparing. */
  private static final int LEAST_WORTHWHILE = 4 * DIGITS;

  private RadixSort() {}

  /** Sorts the first {@code length} values, none of which is NaN. */
  static void sort(double[] values, int length) {
    if (length < LEAST_WORTHWHILE) {
      Arrays.sort(values, 0, length);
      return;
    }
    long[] keys = new long[length];
    for (int i = 0; i < length; i++) {
      keys[i] = flipNegative(Double.doubleToRawLongBits(values[i]));
    }
    sort(keys);
    for (int i = 0; i < length; i++) {
      values[i] = Double.longBitsToDouble(flipNegative(keys[i]));
    }
  }

  /** Makes a double's bits order as the double does, and undoes that. */
  private static long flipNegative(long bits) {
    return bits ^ ((bits >> 63) >>> 1);
  }

  static void sort(long[] values) {
    if (values.length < LEAST_WORTHWHILE) {
      Arrays.sort(values);
      return;
    }
    long varying = varyingBits(values);
    long[] from = values;
    long[] to = new long[values.length];
    for (int shift = 0; shift < Long.SIZE; shift += DIGIT_BITS) {
      if (((varying >>> shift) & (DIGITS - 1)) != 0) {
        scatter(from, to, shift, places(from, shift));
        long[] spare = from;
        from = to;
        to = spare;
      }
    }
    System.arraycopy(from, 0, values, 0, values.length);
  }

  private static long varyingBits(long[] values) {
    long varying = 0;
    for (long value : values) {
      varying |= value ^ values[0];
    }
    return varying;
  }

  /** Where the first value with each digit goes. */
  private static int[] places(long[] values, int shift) {
    int[] places = new int[DIGITS + 1];
    for (long value : values) {
      places[digit(value, shift) + 1]++;
    }
    for (int digit = 0; digit < DIGITS; digit++) {
      places[digit + 1] += places[digit];
    }
    return places;
  }

  private static void scatter(long[] from, long[] to, int shift, int[] places) {
    for (long value : from) {
      to[places[digit(value, shift)]++] = value;
    }
  }

  private static int digit(long value, int shift) {
    return (int) ((value ^ Long.MIN_VALUE) >>> shift) & (DIGITS - 1);
  }
}
