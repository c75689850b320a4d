package dev.benchstream.limit;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;

/**
 * Divides the server's heap among all that callers and topics can make it hold. What it leaves is
 * for the broker, Kafka's clients, the judge and the collector.
 *
 * <ul>
 *   <li>Fetched records have a fixed share for each reader.
 *   <li>Bodies in transit, to or from a caller, have a fixed share. Past it the answer is 503.
 *   <li>Work on a body and open runs share half of the heap. Work waits for its turn, and open runs
 *       give way to it, since they can be read again.
 * </ul>
 */
public final class MemoryBudget {
  private static final long LEAST_IN_TRANSIT = 20 << 20;
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private final long fetchBytes;
  private final long transitBytes;
  private final long sharedBytes;
  private final long workBytes;
  private final Duration patience;
  private final AtomicLong inTransit = new AtomicLong();
  private long working;
  private long waiting;
  private long openRuns;

  /** There is no room at present. The same call may be made again shortly. */
  public static final class Exhausted extends Unavailable {
    private static final long serialVersionUID = 1;

    Exhausted() {
      super("the server's memory is taken by other calls; try again shortly");
    }
  }

  /** Bytes that are counted until it is closed. */
  public interface Lease extends AutoCloseable {
    @Override
    void close();
  }

  public static MemoryBudget ofHeap() {
    return new MemoryBudget(Runtime.getRuntime().maxMemory(), PATIENCE);
  }

  /** {@code patience} is how long work waits for room. */
  public MemoryBudget(long heapBytes, Duration patience) {
    this.patience = patience;
    fetchBytes = Math.min(16 << 20, heapBytes / 64);
    transitBytes = Math.max(LEAST_IN_TRANSIT, heapBytes / 16);
    sharedBytes = heapBytes / 2;
    workBytes = heapBytes * 2 / 5;
  }

  /** For each reader of topics: its records that are fetched and not yet dealt with. */
  public long fetchBytes() {
    return fetchBytes;
  }

  /**
   * The most that one piece of work is given: a reader of result files takes a quarter of the heap.
   */
  public long largestWork() {
    return workBytes * 3 / 4;
  }

  /** Counts a body or a part of one, without waiting; else throws {@link Exhausted}. */
  public Lease inTransit(long bytes) {
    long counted = Math.min(bytes, transitBytes / 2);
    if (inTransit.addAndGet(counted) > transitBytes) {
      inTransit.addAndGet(-counted);
      throw new Exhausted();
    }
    return () -> inTransit.addAndGet(-counted);
  }

  /** Blocks until there is room for work that takes this much; else throws {@link Exhausted}. */
  public synchronized Lease forWork(long bytes) {
    long counted = Math.min(bytes, largestWork());
    waiting += counted;
    try {
      if (!await(() -> working + counted <= Math.min(workBytes, sharedBytes - openRuns))) {
        throw new Exhausted();
      }
    } finally {
      waiting -= counted;
    }
    working += counted;
    return () -> release(counted);
  }

  private synchronized void release(long bytes) {
    working -= bytes;
    notifyAll();
  }

  /** What open runs should shrink to, so that waiting work can start. */
  public synchronized long roomForOpenRuns() {
    return sharedBytes - Math.min(workBytes, working + waiting);
  }

  /** Notes what open runs hold now. */
  public synchronized void openRunsHold(long bytes) {
    openRuns = bytes;
    notifyAll();
  }

  /**
   * For a run that is being read back, and so cannot give way: blocks until work under way has left
   * room for it. Throws {@link Exhausted} if that takes too long.
   */
  public synchronized void openRunsNeed(long bytes) {
    openRunsHold(bytes);
    if (!await(() -> working == 0 || working + bytes <= sharedBytes)) {
      throw new Exhausted();
    }
  }

  private synchronized boolean await(BooleanSupplier fits) {
    long deadline = System.nanoTime() + patience.toNanos();
    try {
      while (!fits.getAsBoolean()) {
        long left = deadline - System.nanoTime();
        if (left <= 0) {
          return false;
        }
        TimeUnit.NANOSECONDS.timedWait(this, left);
      }
      return true;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }
}
