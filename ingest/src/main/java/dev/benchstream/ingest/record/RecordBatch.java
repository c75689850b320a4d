package dev.benchstream.ingest.record;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.benchstream.ingest.json.LenientJson;
import dev.benchstream.schemas.event.Request;
import dev.benchstream.schemas.text.Faults;
import dev.benchstream.schemas.text.UserError;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A chunk of per-request lines, read. Reading needs no other chunk, so chunks can be read side by
 * side.
 */
public final class RecordBatch {
  static final int MAX_LINE_BYTES = 8 << 20;

  /** A thread's next chunk is mostly of the same file as its last. */
  private static final ThreadLocal<LineLayout> LAYOUTS = ThreadLocal.withInitial(LineLayout::new);

  /**
   * A line that is not a record.
   *
   * @param line within the chunk, from 1
   * @param cut it looks like the start of a record, if no other line follows
   * @param hash of its content
   */
  public record Fault(int line, String reason, boolean cut, long hash) {}

  /** Where a record's line is. */
  private record Original(int from, int to) {}

  private final List<RecordLine> records = new ArrayList<>();
  private final List<Original> originals = new ArrayList<>();
  private final List<Fault> faults = new ArrayList<>();
  private final byte[] bytes;
  private final int length;
  private int lineCount;
  private int lastContentLine;
  private boolean plainEvents;

  private RecordBatch(byte[] bytes, int length) {
    this.bytes = bytes;
    this.length = length;
  }

  /**
   * Reads the first {@code length} bytes, which must not change afterwards. The last line may lack
   * its line end.
   */
  public static RecordBatch read(byte[] bytes, int length) {
    RecordBatch batch = new RecordBatch(bytes, length);
    int lastLineEnd = LineChunks.wholeLines(bytes, length) - 1;
    LineScanner scanner = new LineScanner(bytes, LAYOUTS.get());
    for (int from = 0; from < length; ) {
      batch.lineCount++;
      RecordLine line = from < lastLineEnd ? scanner.scan(from) : null;
      if (line != null && scanner.end() - from < MAX_LINE_BYTES) {
        batch.add(line, from, scanner.end() + 1);
        from = scanner.end() + 1;
      } else {
        from = batch.parse(from) + 1;
      }
    }
    return batch;
  }

  private void add(RecordLine line, int from, int to) {
    records.add(line);
    originals.add(new Original(from, to));
    lastContentLine = lineCount;
    plainEvents |= line.plain;
  }

  /** The slow path. Returns where the line ends. */
  private int parse(int start) {
    int to = start;
    while (to < length && bytes[to] != '\n') {
      to++;
    }
    int from = firstContent(start, to);
    try {
      if (to - start >= MAX_LINE_BYTES) {
        throw new UserError("the line is over the limit of 8 MiB");
      }
      if (from < to && bytes[from] != '{') {
        reject("not valid JSON for a record, which starts with {", false, from, to);
      } else if (from < to) {
        add(LineParser.parse(bytes, from, to), from, to);
      }
    } catch (JsonProcessingException e) {
      reject(LenientJson.cause(e), LenientJson.endsEarly(e) || to == length, from, to);
    } catch (IOException | UserError e) {
      plainEvents |= e instanceof PlainEvent.Invalid;
      reject(Faults.describe(e), false, from, to);
    }
    return to;
  }

  private int firstContent(int start, int to) {
    // Files that were joined have a byte order mark at the start of each.
    boolean marked =
        to - start >= 3
            && bytes[start] == (byte) 0xEF
            && bytes[start + 1] == (byte) 0xBB
            && bytes[start + 2] == (byte) 0xBF;
    int from = marked ? start + 3 : start;
    while (from < to && (bytes[from] == ' ' || bytes[from] == '\t' || bytes[from] == '\r')) {
      from++;
    }
    return from;
  }

  private void reject(String reason, boolean cut, int from, int to) {
    lastContentLine = lineCount;
    faults.add(new Fault(lineCount, reason, cut, Hashes.of(bytes, from, to)));
  }

  public List<RecordLine> records() {
    return Collections.unmodifiableList(records);
  }

  /** Whether any line is meant as a plain event, valid or not. */
  public boolean hasPlainEvents() {
    return plainEvents;
  }

  public List<Fault> faults() {
    return faults;
  }

  /** Blank lines included. */
  public int lineCount() {
    return lineCount;
  }

  /** The last line that is not blank, from 1; 0 if there is none. */
  public int lastContentLine() {
    return lastContentLine;
  }

  /**
   * Each request's id: a hash of the tool's id, else of its position, else of its line.
   *
   * @param firstIndex the position of the first record in its run, if known
   */
  public long[] ids(@Nullable Long firstIndex) {
    long[] ids = new long[records.size()];
    Arrays.setAll(
        ids,
        i -> {
          String id = records.get(i).id;
          if (id != null) {
            return Hashes.of(id);
          }
          return firstIndex != null
              ? Hashes.of(firstIndex + i)
              : Hashes.of(bytes, originals.get(i).from, originals.get(i).to);
        });
    return ids;
  }

  /** The requests, under the given {@link #ids}. */
  public List<Request> requests(long[] ids) {
    List<Request> requests = new ArrayList<>(ids.length);
    for (int i = 0; i < ids.length; i++) {
      requests.add(records.get(i).toRequest(ids[i]));
    }
    return requests;
  }
}
