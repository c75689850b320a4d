package dev.benchstream.ingest.record;

import static java.nio.charset.StandardCharsets.UTF_8;

/** Bytes that are expected in a line, as {@link PlainJson} compares them: eight at a time. */
final class Literal {
  final int length;

  /** The last is filled up with zeros. */
  final long[] words;

  /** The bits of the last word that count. */
  final long lastMask;

  Literal(String ascii) {
    this(ascii.getBytes(UTF_8), 0, ascii.length());
  }

  /** Needs at least one byte. */
  Literal(byte[] bytes, int from, int to) {
    length = to - from;
    words = new long[(length + Long.BYTES - 1) / Long.BYTES];
    for (int i = 0; i < length; i++) {
      words[i / Long.BYTES] |= (bytes[from + i] & 0xFFL) << (Byte.SIZE * i);
    }
    lastMask = -1L >>> (Byte.SIZE * (words.length * Long.BYTES - length));
  }
}
