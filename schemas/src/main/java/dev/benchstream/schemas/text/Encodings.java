package dev.benchstream.schemas.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.stream.IntStream;

/** Tells how a text file was saved, from its first bytes. */
public final class Encodings {
  private Encodings() {}

  /** A character set, and how many bytes of byte order mark to skip. */
  public record Detected(Charset charset, int markLength) {}

  /** Works on text that starts with ASCII, as JSON, CSV and YAML do, with or without a mark. */
  public static Detected detect(byte[] head) {
    if (startsWith(head, 0xEF, 0xBB, 0xBF)) {
      return new Detected(UTF_8, 3);
    }
    if (startsWith(head, 0xFF, 0xFE)) {
      return new Detected(StandardCharsets.UTF_16LE, 2);
    }
    if (startsWith(head, 0xFE, 0xFF)) {
      return new Detected(StandardCharsets.UTF_16BE, 2);
    }
    if (head.length >= 4 && head[0] != 0 && head[1] == 0 && head[2] != 0 && head[3] == 0) {
      return new Detected(StandardCharsets.UTF_16LE, 0);
    }
    if (head.length >= 4 && head[0] == 0 && head[1] != 0 && head[2] == 0 && head[3] != 0) {
      return new Detected(StandardCharsets.UTF_16BE, 0);
    }
    return new Detected(UTF_8, 0);
  }

  /** A whole file's text. What is not valid UTF-8 is taken as Windows-1252, as Excel saves it. */
  public static String decode(byte[] bytes) {
    Detected detected = detect(bytes);
    ByteBuffer body =
        ByteBuffer.wrap(bytes, detected.markLength, bytes.length - detected.markLength);
    CharBuffer text;
    try {
      text = detected.charset.newDecoder().decode(body.duplicate());
    } catch (CharacterCodingException e) {
      text =
          (detected.charset.equals(UTF_8) ? Charset.forName("windows-1252") : detected.charset)
              .decode(body);
    }
    return text.toString();
  }

  private static boolean startsWith(byte[] bytes, int... prefix) {
    return bytes.length >= prefix.length
        && IntStream.range(0, prefix.length).allMatch(i -> (bytes[i] & 0xFF) == prefix[i]);
  }
}
