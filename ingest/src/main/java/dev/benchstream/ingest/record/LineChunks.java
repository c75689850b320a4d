package dev.benchstream.ingest.record;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a stream into chunks of whole lines, holding no more of an overlong line than is needed to
 * reject it.
 */
public final class LineChunks {
  // Under half of the smallest G1 region, so that a chunk is an ordinary short-lived object.
  private static final int CHUNK_BYTES = 480_000;
  private static final Chunk EMPTY = new Chunk(new byte[0], 0);

  /** The first {@code length} bytes are whole lines, but for the stream's last. */
  @SuppressWarnings("ArrayRecordComponent") // Passed along and never compared.
  public record Chunk(byte[] bytes, int length) {
    public RecordBatch read() {
      return RecordBatch.read(bytes, length);
    }
  }

  private final InputStream in;
  private final Queue<byte[]> spare = new ConcurrentLinkedQueue<>();
  private byte[] buffer = new byte[32 << 10];
  private int filled;
  private boolean ended;
  private boolean skipping;
  private @Nullable IOException failure;

  public LineChunks(InputStream in) {
    this.in = in;
  }

  /** Read as they are asked for, until the end or a {@link #failure}. */
  public Stream<Chunk> stream() {
    return Stream.generate(this::next).takeWhile(Objects::nonNull);
  }

  /**
   * As {@link #stream}, with empty chunks after one that a long line has enlarged. A reader that is
   * so many chunks ahead is then ahead by a bounded number of bytes.
   */
  public Stream<Chunk> paced() {
    return stream()
        .flatMap(
            chunk ->
                Stream.concat(
                    Stream.of(chunk),
                    Stream.generate(() -> EMPTY).limit(chunk.bytes.length / (2 * CHUNK_BYTES))));
  }

  private @Nullable Chunk next() {
    while (true) {
      fill();
      int whole = wholeLines(buffer, filled);
      if (ended) {
        return filled == 0 ? null : cutAt(filled);
      }
      if (whole > 0) {
        return cutAt(whole);
      }
      if (filled >= RecordBatch.MAX_LINE_BYTES) {
        skipping = true;
        return cutAt(filled);
      }
      buffer = Arrays.copyOf(buffer, Math.min(2 * filled, RecordBatch.MAX_LINE_BYTES));
    }
  }

  /** Why the stream could not be read to its end, if so. The lines before that point are kept. */
  public Optional<IOException> failure() {
    return Optional.ofNullable(failure);
  }

  private void fill() {
    try {
      while (!ended && filled < buffer.length) {
        int read = in.read(buffer, filled, buffer.length - filled);
        ended = read < 0;
        filled += Math.max(read, 0);
        if (skipping) {
          dropRestOfLine();
        }
      }
    } catch (IOException e) {
      failure = e;
      ended = true;
    }
  }

  private void dropRestOfLine() {
    int next = 0;
    while (skipping && next < filled) {
      skipping = buffer[next++] != '\n';
    }
    filled -= next;
    System.arraycopy(buffer, next, buffer, 0, filled);
  }

  private Chunk cutAt(int length) {
    Chunk chunk = new Chunk(buffer, length);
    filled -= length;
    buffer = ended ? EMPTY.bytes : nextBuffer();
    System.arraycopy(chunk.bytes, length, buffer, 0, filled);
    return chunk;
  }

  private byte[] nextBuffer() {
    if (filled > CHUNK_BYTES / 2) {
      return new byte[Math.min(filled + CHUNK_BYTES, RecordBatch.MAX_LINE_BYTES)];
    }
    return Objects.requireNonNullElseGet(spare.poll(), () -> new byte[CHUNK_BYTES]);
  }

  /**
   * From any thread: the chunk and what was read from it are no longer used, so its room may be.
   */
  public void release(Chunk chunk) {
    if (chunk.bytes.length == CHUNK_BYTES) {
      spare.add(chunk.bytes);
    }
  }

  /** How many of the first {@code length} bytes are lines with their ends. */
  public static int wholeLines(byte[] bytes, int length) {
    int end = length;
    while (end > 0 && bytes[end - 1] != '\n') {
      end--;
    }
    return end;
  }
}
