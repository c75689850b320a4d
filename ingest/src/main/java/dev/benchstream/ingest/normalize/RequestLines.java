package dev.benchstream.ingest.normalize;

import dev.benchstream.ingest.record.RecordBatch;
import dev.benchstream.schemas.event.Normalized;
import dev.benchstream.schemas.event.RunEvent;
import dev.benchstream.schemas.run.Ids;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The request lines of one raw record. They are read a slice at a time, since short lines take many
 * times their size once they are parsed.
 */
final class RequestLines {
  private static final int SLICE_BYTES = 128 << 10;

  private static final int MOST_LISTED = 100;

  /** Bad lines are slow to read, and the records behind this one wait. */
  private static final int MOST_BAD_LINES = 100_000;

  private final byte[] value;
  private final @Nullable Long firstIndex;
  private final String place;
  private int sliced;
  private final RecordBatch first;

  RequestLines(byte[] value, @Nullable Long firstIndex, String place) {
    this.value = value;
    this.firstIndex = firstIndex;
    this.place = place;
    first = nextSlice();
  }

  boolean areRequests() {
    if (!first.records().isEmpty() || arePlainEvents()) {
      return true;
    }
    String text = new String(value, StandardCharsets.ISO_8859_1);
    return text.contains("\"request_start_ns\"")
        || text.contains("\"x_request_id\"")
        || text.contains("\"request_latency_ms\"");
  }

  boolean arePlainEvents() {
    return first.hasPlainEvents();
  }

  /** A client that sends a line a record sends a bad one alone. */
  boolean isOneBadLine() {
    return sliced == value.length
        && first.faults().size() == 1
        && new String(value, StandardCharsets.UTF_8).indexOf('{') < 0;
  }

  long idOfOnlyLine() {
    return badLineIds(first, new long[0], 0).get(0);
  }

  void read(String runId, Consumer<Normalized> out, BiConsumer<@Nullable Long, String> reject) {
    long lines = 0;
    long requests = 0;
    int bad = 0;
    for (RecordBatch slice = first; ; slice = nextSlice()) {
      long[] ids = slice.ids(firstIndex == null ? null : firstIndex + requests);
      out.accept(new RunEvent.Requests(runId, slice.requests(ids), badLineIds(slice, ids, lines)));
      for (RecordBatch.Fault fault : slice.faults()) {
        if (++bad <= MOST_LISTED) {
          reject.accept(lines + fault.line(), fault.reason());
        }
      }
      lines += slice.lineCount();
      requests += ids.length;
      if (sliced == value.length) {
        return;
      }
      if (bad >= MOST_BAD_LINES) {
        reject.accept(lines + 1, "the rest of the record is not read, after " + bad + " bad lines");
        return;
      }
    }
  }

  // Equal lines must each count, but the same record sent twice only once. So a bad line is known
  // by its place: beside a request if there is one, else in its run, else in the topic.
  private List<Long> badLineIds(RecordBatch slice, long[] requestIds, long linesBefore) {
    if (slice.faults().isEmpty()) {
      return List.of();
    }
    String anchor =
        requestIds.length > 0
            ? "request " + requestIds[0]
            : firstIndex != null ? "index " + firstIndex : place;
    long base = Long.parseUnsignedLong(Ids.of(anchor).substring(0, 16), 16) + linesBefore;
    return slice.faults().stream().map(fault -> fault.hash() + base + fault.line()).toList();
  }

  private RecordBatch nextSlice() {
    int from = sliced;
    int to = Math.min(value.length, from + SLICE_BYTES);
    while (to < value.length && value[to - 1] != '\n') {
      to++;
    }

    sliced = to;
    byte[] bytes = from == 0 ? value : Arrays.copyOfRange(value, from, to);
    return RecordBatch.read(bytes, to - from);
  }
}
