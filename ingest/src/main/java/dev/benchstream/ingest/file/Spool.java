package dev.benchstream.ingest.file;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Keeps what must be read again, such as an archive's entries: the first megabytes in memory, the
 * rest in one temporary file. Nothing is ever unpacked under a name that an archive chose. Written
 * by one thread, then read by any.
 */
public final class Spool extends OutputStream {
  private static final int MEMORY_BYTES = 4 << 20;

  private byte[] memory = new byte[0];
  private @Nullable FileChannel file;
  private long size;

  public Content store(InputStream in) throws IOException {
    long from = size;
    in.transferTo(this);
    return since(from);
  }

  public long size() {
    return size;
  }

  /** What has been written since the spool had this size. */
  public Content since(long from) {
    long to = size;
    return () -> new Slice(from, to);
  }

  @Override
  public void write(int oneByte) throws IOException {
    write(new byte[] {(byte) oneByte}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    int fitting = (int) Math.max(0, Math.min(length, MEMORY_BYTES - size));
    if (fitting > 0) {
      if (size + fitting > memory.length) {
        memory = Arrays.copyOf(memory, (int) Math.min(MEMORY_BYTES, 2 * (size + fitting)));
      }
      System.arraycopy(bytes, offset, memory, (int) size, fitting);
      size += fitting;
    }
    for (ByteBuffer rest = ByteBuffer.wrap(bytes, offset + fitting, length - fitting);
        rest.hasRemaining(); ) {
      size += file().write(rest, size - MEMORY_BYTES);
    }
  }

  private FileChannel file() throws IOException {
    if (file == null) {
      file =
          FileChannel.open(
              Files.createTempFile("benchstream-", ".spool"),
              StandardOpenOption.READ,
              StandardOpenOption.WRITE,
              StandardOpenOption.DELETE_ON_CLOSE);
    }
    return file;
  }

  @Override
  public void close() throws IOException {
    if (file != null) {
      file.close();
    }
  }

  private final class Slice extends InputStream {
    private final long end;
    private long at;

    Slice(long from, long to) {
      at = from;
      end = to;
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
      int count = (int) Math.min(length, end - at);
      if (at == end) {
        return length == 0 ? 0 : -1;
      }
      if (at < MEMORY_BYTES) {
        count = (int) Math.min(count, MEMORY_BYTES - at);
        System.arraycopy(memory, (int) at, target, offset, count);
      } else {
        count = file().read(ByteBuffer.wrap(target, offset, count), at - MEMORY_BYTES);
      }
      at += count;
      return count;
    }
  }
}
