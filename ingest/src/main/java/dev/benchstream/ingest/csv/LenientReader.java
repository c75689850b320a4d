package dev.benchstream.ingest.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.benchstream.schemas.text.Encodings;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;

/**
 * {@link Encodings#decode} for a stream: a byte that is not valid UTF-8 is taken as Windows-1252.
 */
final class LenientReader extends Reader {
  private static final int BUFFER = 8192;
  private final InputStream in;
  private final CharsetDecoder decoder;
  private final ByteBuffer bytes = ByteBuffer.allocate(BUFFER);
  private final CharBuffer chars = CharBuffer.allocate(BUFFER).flip();

  LenientReader(InputStream in) throws IOException {
    this.in = in;
    byte[] head = in.readNBytes(4);
    Encodings.Detected detected = Encodings.detect(head);
    decoder = detected.charset().newDecoder();
    bytes.put(head, detected.markLength(), head.length - detected.markLength());
  }

  @Override
  public int read(char[] target, int offset, int length) throws IOException {
    if (!chars.hasRemaining()) {
      refill();
    }
    int count = Math.min(length, chars.remaining());
    chars.get(target, offset, count);
    return count == 0 && length > 0 ? -1 : count;
  }

  private void refill() throws IOException {
    bytes.position(
        bytes.position() + in.readNBytes(bytes.array(), bytes.position(), bytes.remaining()));
    boolean ended = bytes.hasRemaining();
    bytes.flip();
    chars.clear();
    for (CoderResult result = decoder.reset().decode(bytes, chars, ended);
        result.isError();
        result = decoder.decode(bytes, chars, ended)) {
      byte[] stray = new byte[result.length()];
      bytes.get(stray);
      chars.put(
          decoder.charset().equals(UTF_8)
              ? new String(stray, Charset.forName("windows-1252"))
              : "\ufffd");
    }
    bytes.compact();
    chars.flip();
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
