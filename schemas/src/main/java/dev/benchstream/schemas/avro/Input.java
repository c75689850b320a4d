package dev.benchstream.schemas.avro;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import org.apache.avro.io.BinaryDecoder;

/**
 * A message being read.
 *
 * @param size no length inside the message can be greater, so garbage cannot claim the heap
 */
record Input(BinaryDecoder decoder, int size) {
  int bounded(long length) throws IOException {
    if (length < 0 || length > size) {
      throw new IOException("a length points outside the record");
    }
    return (int) length;
  }

  byte[] bytes(long length) throws IOException {
    byte[] bytes = new byte[bounded(length)];
    decoder.readFixed(bytes);
    return bytes;
  }

  String string() throws IOException {
    return new String(bytes(decoder.readLong()), UTF_8);
  }
}
