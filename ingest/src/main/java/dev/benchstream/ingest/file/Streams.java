package dev.benchstream.ingest.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.benchstream.schemas.text.Encodings;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.input.ReaderInputStream;

/** Undoes compression and text encodings, going by content. */
public final class Streams {
  private static final int BUFFER = 32 << 10;
  private static final int MAX_ZSTD_WINDOW_LOG = 27;
  private static final int MAX_LAYERS = 3;

  private Streams() {}

  /**
   * The stream's first bytes, which stay unread. A fault after the first of them is left for the
   * reader to meet.
   */
  static byte[] peek(BufferedInputStream in, int most) throws IOException {
    byte[] head = new byte[most];
    int length = 0;
    in.mark(most);
    try {
      // A byte alone first: a longer read drops what it got if it fails midway.
      for (int next; length < most && (next = in.read()) >= 0; ) {
        head[length++] = (byte) next;
      }
    } catch (IOException e) {
      if (length == 0) {
        throw e;
      }
    }
    in.reset();
    return Arrays.copyOf(head, length);
  }

  static boolean startsWith(byte[] bytes, int offset, String magic) {
    byte[] expected = magic.getBytes(StandardCharsets.ISO_8859_1);
    return bytes.length >= offset + expected.length
        && Arrays.equals(bytes, offset, offset + expected.length, expected, 0, expected.length);
  }

  /** Without its layers of gzip and Zstandard. Closes the stream if it fails. */
  static BufferedInputStream decompressed(InputStream stored, UnpackLimit allowance)
      throws IOException {
    BufferedInputStream in = buffered(stored);
    try {
      for (int layer = 0; layer < MAX_LAYERS; layer++) {
        byte[] magic = peek(in, 4);
        if (startsWith(magic, 0, "\u001f\u008b")) {
          in = buffered(allowance.counting(new GZIPInputStream(in, BUFFER)));
        } else if (startsWith(magic, 0, "(\u00b5/\u00fd")) {
          in = buffered(allowance.counting(zstd(in)));
        } else {
          break;
        }
      }
      return in;
    } catch (IOException e) {
      in.close();
      throw e;
    }
  }

  private static InputStream zstd(InputStream in) throws IOException {
    try {
      return new ZstdInputStreamNoFinalizer(in).setLongMax(MAX_ZSTD_WINDOW_LOG);
    } catch (LinkageError e) {
      throw new IOException(
          "Zstandard's native library cannot be loaded here; unpack the file with zstd -d", e);
    }
  }

  /**
   * As UTF-8 without a byte order mark, passed on unchecked if it is that already. Closes the
   * stream if it fails.
   */
  static InputStream utf8(InputStream stored) throws IOException {
    BufferedInputStream in = buffered(stored);
    try {
      Encodings.Detected found = Encodings.detect(peek(in, 4));
      return found.charset().equals(UTF_8) && found.markLength() == 0 ? in : validUtf8(in);
    } catch (IOException e) {
      in.close();
      throw e;
    }
  }

  static InputStream validUtf8(InputStream stored) throws IOException {
    return ReaderInputStream.builder().setReader(Encodings.reader(stored)).setCharset(UTF_8).get();
  }

  public static BufferedInputStream buffered(InputStream in) {
    return in instanceof BufferedInputStream buffered
        ? buffered
        : new BufferedInputStream(in, BUFFER);
  }
}
