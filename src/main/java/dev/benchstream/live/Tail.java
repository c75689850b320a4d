package dev.benchstream.live;

import dev.benchstream.ingest.record.LineChunks;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;

/** Reads a growing file in whole lines. It is opened anew each time, which makes NFS look again. */
final class Tail {
  private static final int CHUNK_BYTES = 512 << 10;

  /** Past the longest line that can be a request. */
  private static final int MOST_BYTES = 16 << 20;

  private static final int HEAD_BYTES = 4096;
  private static final byte[] NOTHING = {};

  private final Path file;

  /** A recreated file often gets the same inode, and may outgrow the old one between two polls. */
  private byte[] head = NOTHING;

  private long offset;
  private boolean replaced;

  Tail(Path file) {
    this.file = file;
  }

  /** Some of the whole lines that have not been read; empty if there are none. */
  byte[] lines() {
    for (int most = CHUNK_BYTES; ; most *= 2) {
      byte[] bytes = peek(most);
      int whole = LineChunks.wholeLines(bytes, bytes.length);
      if (whole > 0 || bytes.length < most) {
        return take(Arrays.copyOf(bytes, whole));
      }
      if (most >= MOST_BYTES) {
        return take(bytes);
      }
    }
  }

  /** What follows the last line end, once {@link #lines} has no more. */
  byte[] rest() {
    return take(peek(MOST_BYTES));
  }

  /** Whether the file that was being read is gone. No more is read then. */
  boolean isReplaced() {
    return replaced;
  }

  private byte[] take(byte[] bytes) {
    if (offset == 0) {
      head = Arrays.copyOf(bytes, Math.min(bytes.length, HEAD_BYTES));
    }
    offset += bytes.length;
    return bytes;
  }

  private byte[] peek(int most) {
    try (SeekableByteChannel channel = Files.newByteChannel(file);
        InputStream in = Channels.newInputStream(channel)) {
      replaced |= channel.size() < offset || !Arrays.equals(head, in.readNBytes(head.length));
      channel.position(offset);
      return replaced ? NOTHING : in.readNBytes(most);
    } catch (IOException e) {
      // Any other fault may pass. If it does not, the search at the end reports it.
      replaced |= e instanceof NoSuchFileException;
      return NOTHING;
    }
  }
}
