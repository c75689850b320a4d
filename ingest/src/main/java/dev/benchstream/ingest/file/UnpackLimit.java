package dev.benchstream.ingest.file;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;

/**
 * How much one stored file may unpack to, through all its layers. Result files shrink about
 * tenfold.
 */
final class UnpackLimit {
  private static final long FREE_BYTES = 64L << 20;
  private static final long MAX_RATIO = 200;
  private static final long MAX_BYTES = 64L << 30;

  private long left;

  UnpackLimit(long storedBytes) {
    left = Math.min(MAX_BYTES, FREE_BYTES + MAX_RATIO * storedBytes);
  }

  InputStream counting(InputStream unpacked) {
    return new FilterInputStream(unpacked) {
      @Override
      public int read() throws IOException {
        spend(1);
        return super.read();
      }

      @Override
      public int read(byte[] target, int offset, int length) throws IOException {
        int count = super.read(target, offset, length);
        spend(Math.max(0, count));
        return count;
      }

      @Override
      public long skip(long count) throws IOException {
        return Math.max(0, read(new byte[(int) Math.max(0, Math.min(count, 1 << 16))]));
      }

      // Makes a buffer above hand over what it has, rather than read on into a fault and lose it.
      @Override
      public int available() {
        return 0;
      }
    };
  }

  private void spend(int bytes) throws IOException {
    left -= bytes;
    if (left < 0) {
      throw new IOException(
          "it unpacks to more than the limit of " + MAX_RATIO + " times its size, or 64 GiB");
    }
  }
}
