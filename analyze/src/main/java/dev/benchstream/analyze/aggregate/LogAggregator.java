package dev.benchstream.analyze.aggregate;

import static java.util.Objects.requireNonNull;

import dev.benchstream.schemas.event.RunEvent;
import dev.benchstream.schemas.event.Window;
import dev.benchstream.schemas.run.Run;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The aggregate stage for an endless log that may deliver an event more than once. It keeps no
 * state that it cannot rebuild: by reading again from {@link #oldestNeeded}, or, for one run, by
 * asking the log for that run's events.
 */
public final class LogAggregator {
  private static final int RECENT_RESULTS = 10_000;

  // Their results are held until they are sent.
  private static final int MOST_ENDED_AT_ONCE = 200;
  // Just under a follower's polling interval, so that what it sends need not wait.
  private static final long WINDOW_GAP_NANOS = Duration.ofMillis(250).toNanos();

  /**
   * What an aggregator may hold, and for how long.
   *
   * @param silence a run without events for this long ends incomplete
   * @param memoryBytes past this, the longest idle runs are set aside and read again when they end
   * @param openRuns past this, the longest idle run ends incomplete, to be completed if it goes on
   */
  public record Limits(Duration silence, long memoryBytes, int openRuns) {}

  /** Takes what the aggregator makes. */
  public interface Output {
    void window(Window window);

    void run(Run run, OffsetRange span);

    void counted(int fresh, int duplicates);

    /** No result could be made of this run's events, and the aggregator goes on without it. */
    default void failed(String runId, RuntimeException cause) {
      throw cause;
    }
  }

  private static final class Entry {
    final int partition;
    final long opened;

    /** Before {@code opened} when the run has had a result already. */
    long first;

    long last;
    Instant heard = Instant.EPOCH;
    boolean changed;
    @Nullable Long shown;

    /** Null while set aside. */
    @Nullable OpenRun run;

    long bytes;

    /**
     * Whether {@code run} has the events from {@code first} on, and not only from {@code opened}.
     */
    boolean reread;

    /** Why its events give no result; null if they may. */
    @Nullable RuntimeException fault;

    Entry(int partition, long opened, long first, OpenRun run) {
      this.partition = partition;
      this.opened = opened;
      this.first = first;
      this.run = run;
    }
  }

  private final EventLog log;
  private final Limits limits;
  private final Clock clock;
  private final Output output;

  /** The longest idle first. */
  private final Map<String, Entry> open = new LinkedHashMap<>();

  /** Results that the log may not know of yet. */
  private final Map<String, OffsetRange> recent = new LinkedHashMap<>();

  private long bytes;

  public LogAggregator(EventLog log, Limits limits, Clock clock, Output output) {
    this.log = log;
    this.limits = limits;
    this.clock = clock;
    this.output = output;
  }

  /**
   * Takes an event of a run that may have begun among events that expired unread.
   *
   * @param notBefore where the run is taken to begin, if this event is the first seen of it
   */
  public void accept(RunEvent event, int partition, long position, long notBefore) {
    String id = event.runId();

    Entry entry = open.remove(id);
    if (entry == null) {
      Optional<OffsetRange> earlier =
          Optional.ofNullable(recent.get(id))
              .or(() -> log.spanOfResult(id))
              .filter(span -> span.partition() == partition);
      if (earlier.isPresent() && position <= earlier.get().last()) {
        return;
      }
      entry =
          new Entry(
              partition,
              notBefore,
              earlier.map(OffsetRange::first).orElse(notBefore),
              new OpenRun(id, limits.memoryBytes()));
      if (notBefore < position) {
        requireNonNull(entry.run).markExpired();
      }
    }
    open.put(id, entry);
    entry.last = position;
    entry.heard = clock.instant();
    entry.changed = true;
    int duplicates = add(entry, event);
    if (event instanceof RunEvent.Requests batch) {
      output.counted(batch.requests().size() - duplicates, duplicates);
    }
    OpenRun run = event instanceof RunEvent.Finished ? withEverything(id, entry) : entry.run;
    if (run != null && run.isWhole()) {
      close(id, entry, run);
    } else {
      makeRoomFor(entry);
      while (open.size() > limits.openRuns()) {
        closeLongestIdle();
      }
    }
  }

  // The same events would fail the same way after a restart, and so stop every other run for good.
  private static int add(Entry entry, RunEvent event) {
    try {
      return entry.run == null ? 0 : entry.run.accept(event);
    } catch (RuntimeException e) {
      entry.fault = e;
      return 0;
    }
  }

  private static <T> Optional<T> attempt(Entry entry, Supplier<T> work) {
    try {
      return entry.fault == null ? Optional.of(work.get()) : Optional.empty();
    } catch (RuntimeException e) {
      entry.fault = e;
      return Optional.empty();
    }
  }

  /**
   * A window for each run that has had events or has stalled since its last, unless that was only
   * just now.
   *
   * @param nanos a steady time, as from {@link System#nanoTime}
   */
  public void publishWindows(long nanos) {
    for (Entry entry : open.values()) {
      OpenRun run = entry.run;
      if (run != null
          && (entry.changed || run.hasNewlyStalled(clock.instant()))
          && run.hasContent()
          && (entry.shown == null || nanos - entry.shown >= WINDOW_GAP_NANOS)) {
        attempt(entry, () -> run.window(clock.instant(), false)).ifPresent(output::window);

        entry.changed = false;
        entry.shown = nanos;
      }
    }
  }

  /** Ends some, or all. Call only with the log read to its end: a backlog is not silence. */
  public void endSilentRuns() {
    Instant cutoff = clock.instant().minus(limits.silence());
    for (int ended = 0;
        ended < MOST_ENDED_AT_ONCE
            && !open.isEmpty()
            && !open.values().iterator().next().heard.isAfter(cutoff);
        ended++) {
      closeLongestIdle();
    }
  }

  /** The position from which a partition's open runs can be rebuilt; empty if it has none. */
  public OptionalLong oldestNeeded(int partition) {
    return open.values().stream()
        .filter(entry -> entry.partition == partition)
        .mapToLong(entry -> entry.opened)
        .min();
  }

  /** Someone else now reads this partition, or it will be read again. */
  public void forget(int partition) {
    open.values().removeIf(entry -> entry.partition == partition);
    recent.values().removeIf(span -> span.partition() == partition);
    bytes = open.values().stream().mapToLong(entry -> entry.bytes).sum();
  }

  /** The heap that open runs take. */
  public long bytes() {
    return bytes;
  }

  /** Sets the longest idle runs aside until the rest fit in this much. */
  public void shrinkTo(long mostBytes) {
    setAside(mostBytes, null);
  }

  public int openRuns() {
    return open.size();
  }

  /** The run with all that the log has of it, which takes a second reading only in rare cases. */
  private OpenRun withEverything(String id, Entry entry) {
    if (entry.run != null
        && (entry.first == entry.opened || entry.reread || entry.run.isProvenWhole())) {
      return entry.run;
    }
    OpenRun rebuilt = new OpenRun(id, limits.memoryBytes());
    entry.run = rebuilt;
    OffsetRange span = new OffsetRange(entry.partition, entry.first, entry.last);
    log.replay(
        id,
        span,
        event -> {
          add(entry, event);
          makeRoomFor(entry);
        });
    entry.reread = true;
    if (log.hasExpired(span)) {
      rebuilt.markExpired();
    }

    return rebuilt;
  }

  private void close(String id, Entry entry, OpenRun run) {
    open.remove(id);
    bytes -= entry.bytes;
    if (!run.hasContent() && entry.fault == null) {
      return;
    }
    OffsetRange span = new OffsetRange(entry.partition, entry.first, entry.last);
    recent.remove(id);
    recent.put(id, span);
    if (recent.size() > RECENT_RESULTS) {
      recent.remove(recent.keySet().iterator().next());
    }
    if (entry.shown != null || !run.isImportedSummary()) {
      attempt(entry, () -> run.window(clock.instant(), true)).ifPresent(output::window);
    }
    attempt(entry, () -> run.close(clock.instant(), true))
        .ifPresent(result -> output.run(result, span));
    if (entry.fault != null) {
      output.failed(id, entry.fault);
    }
  }

  private void closeLongestIdle() {
    Map.Entry<String, Entry> idle = open.entrySet().iterator().next();
    close(idle.getKey(), idle.getValue(), withEverything(idle.getKey(), idle.getValue()));
  }

  /** The run in hand may have the whole budget to itself. */
  private void makeRoomFor(Entry inHand) {
    weigh(inHand);
    setAside(limits.memoryBytes(), inHand);
  }

  private void setAside(long mostBytes, @Nullable Entry inHand) {
    for (Iterator<Entry> idle = open.values().iterator(); bytes > mostBytes && idle.hasNext(); ) {
      Entry entry = idle.next();
      if (!entry.equals(inHand)) {
        entry.run = null;
        weigh(entry);
      }
    }
  }

  private void weigh(Entry entry) {
    long now = entry.run == null ? 0 : entry.run.bytes();
    bytes += now - entry.bytes;
    entry.bytes = now;
  }
}
