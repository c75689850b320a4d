package dev.benchstream.schemas.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.ErrorReportConfiguration;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import com.fasterxml.jackson.core.io.ContentReference;
import com.fasterxml.jackson.core.io.IOContext;
import com.fasterxml.jackson.core.json.ByteSourceJsonBootstrapper;
import com.fasterxml.jackson.core.util.BufferRecycler;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.charset.Charset;
import java.util.Arrays;

/**
 * Bytes to text, by Jackson's rule: UTF-8, unless the first bytes are those of UTF-16 or UTF-32. A
 * byte that is not valid becomes U+FFFD, and spoils nothing around it.
 */
public final class Encodings {
  private Encodings() {}

  /** A character set, and how many bytes of byte order mark to skip. */
  public record Detected(Charset charset, int markLength) {}

  /** For a caller that can pass UTF-8 on as it is. */
  public static Detected detect(byte[] head) {
    try {
      Charset charset =
          Charset.forName(source(new ByteArrayInputStream(head)).detectEncoding().getJavaName());
      byte[] mark = "\ufeff".getBytes(charset);
      boolean marked =
          Arrays.equals(head, 0, Math.min(head.length, mark.length), mark, 0, mark.length);
      return new Detected(charset, marked ? mark.length : 0);
    } catch (IOException e) {
      return new Detected(UTF_8, 0); // Zeros in an order that no text has.
    }
  }

  public static String decode(byte[] bytes) {
    Detected how = detect(bytes);
    return new String(bytes, how.markLength, bytes.length - how.markLength, how.charset);
  }

  /** Closing the reader closes the stream. */
  public static Reader reader(InputStream in) throws IOException {
    ByteSourceJsonBootstrapper source = source(in);
    source.detectEncoding();
    return source.constructReader();
  }

  private static ByteSourceJsonBootstrapper source(InputStream in) {
    return new ByteSourceJsonBootstrapper(
        new IOContext(
            StreamReadConstraints.defaults(),
            StreamWriteConstraints.defaults(),
            ErrorReportConfiguration.defaults(),
            new BufferRecycler(),
            ContentReference.unknown(),
            false),
        in);
  }
}
