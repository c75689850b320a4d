package dev.benchstream.schemas.event;

/**
 * A set of hashes, such as request ids, without the boxing that would double a large run's cost.
 */
public final class LongSet {
  private long[] slots = new long[16];
  private boolean hasZero;
  private int size;

  /** False if it was there already. */
  public boolean add(long value) {
    int slot = slotOf(slots, value);
    if (value == 0 ? hasZero : slots[slot] == value) {
      return false;
    }
    hasZero |= value == 0;
    slots[slot] = value;
    if (++size > slots.length / 4 * 3) {
      grow();
    }
    return true;
  }

  public boolean contains(long value) {
    return value == 0 ? hasZero : slots[slotOf(slots, value)] == value;
  }

  public int size() {
    return size;
  }

  public long bytes() {
    return (long) slots.length * Long.BYTES;
  }

  private void grow() {
    long[] larger = new long[slots.length * 2];
    for (long value : slots) {
      if (value != 0) {
        larger[slotOf(larger, value)] = value;
      }
    }
    slots = larger;
  }

  private static int slotOf(long[] table, long value) {
    int mask = table.length - 1;
    int slot = (int) ((value * 0x9E3779B97F4A7C15L) >>> 32) & mask;
    while (table[slot] != 0 && table[slot] != value) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }
}
