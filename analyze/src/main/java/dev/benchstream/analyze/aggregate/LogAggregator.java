package dev.benchstream.analyze.aggregate;

import dev.benchstream.schemas.Run;
import dev.benchstream.schemas.RunEvent;
import dev.benchstream.schemas.Window;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * The aggregate stage for an endless log that may deliver an event more than once. It keeps no
 * state that it cannot rebuild: by reading again from {@link #oldestNeeded}, or, for one run, by
 * asking the log for that run's events.
 */
public final class LogAggregator {
  private static final int RECENT_RESULTS = 10_000;
  // Just under a follower's polling interval, so that what it sends need not wait.
  private static final long WINDOW_GAP_NANOS = Duration.ofMillis(400).toNanos();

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

    void run(Run run, Span span);

    void counted(int fresh, int duplicates);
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
  private final Map<String, Span> recent = new LinkedHashMap<>();

  private long bytes;

  public LogAggregator(EventLog log, Limits limits, Clock clock, Output output) {
    this.log = log;
    this.limits = limits;
    this.clock = clock;
    this.output = output;
  }

  public void accept(RunEvent event, int partition, long position) {
    String id = event.runId();
    Entry entry = open.remove(id);
    if (entry == null) {
      Optional<Span> earlier =
          Optional.ofNullable(recent.get(id))
              .or(() -> log.spanOfResult(id))
              .filter(span -> span.partition() == partition);
      if (earlier.isPresent() && position <= earlier.get().last()) {
        return;
      }
      entry =
          new Entry(
              partition,
              position,
              earlier.map(Span::first).orElse(position),
              new OpenRun(id, limits.memoryBytes()));
    }
    open.put(id, entry);
    entry.last = position;
    entry.heard = clock.instant();
    entry.changed = true;
    int duplicates = entry.run == null ? 0 : entry.run.accept(event);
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

  /**
   * A window for each run that has had events since its last, unless that was only just now.
   *
   * @param nanos a steady time, as from {@link System#nanoTime}
   */
  public void publishWindows(long nanos) {
    for (Entry entry : open.values()) {
      if (entry.changed
          && entry.run != null
          && (entry.shown == null || nanos - entry.shown >= WINDOW_GAP_NANOS)) {
        output.window(entry.run.window(clock.instant(), false));
        entry.changed = false;
        entry.shown = nanos;
      }
    }
  }

  /** Call only with the log read to its end: a backlog is not silence. */
  public void endSilentRuns() {
    Instant cutoff = clock.instant().minus(limits.silence());
    while (!open.isEmpty() && !open.values().iterator().next().heard.isAfter(cutoff)) {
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

  public int openRuns() {
    return open.size();
  }

  /** The run with all that the log has of it, which takes a second reading only in rare cases. */
  private OpenRun withEverything(String id, Entry entry) {
    if (entry.run != null && (entry.first == entry.opened || entry.run.isProvenWhole())) {
      return entry.run;
    }
    OpenRun rebuilt = new OpenRun(id, limits.memoryBytes());
    entry.run = rebuilt;
    log.replay(
        id,
        new Span(entry.partition, entry.first, entry.last),
        event -> {
          rebuilt.accept(event);
          makeRoomFor(entry);
        });
    return rebuilt;
  }

  private void close(String id, Entry entry, OpenRun run) {
    open.remove(id);
    bytes -= entry.bytes;
    if (!run.hasContent()) {
      return;
    }
    Span span = new Span(entry.partition, entry.first, entry.last);
    recent.remove(id);
    recent.put(id, span);
    if (recent.size() > RECENT_RESULTS) {
      recent.remove(recent.keySet().iterator().next());
    }
    output.window(run.window(clock.instant(), true));
    output.run(run.close(clock.instant(), true), span);
  }

  private void closeLongestIdle() {
    Map.Entry<String, Entry> idle = open.entrySet().iterator().next();
    close(idle.getKey(), idle.getValue(), withEverything(idle.getKey(), idle.getValue()));
  }

  /** The run in hand may have the whole budget to itself. */
  private void makeRoomFor(Entry inHand) {
    weigh(inHand);
    for (Iterator<Entry> idle = open.values().iterator();
        bytes > limits.memoryBytes() && idle.hasNext(); ) {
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
