package dev.benchstream.schemas.avro;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.text.UserError;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import java.util.zip.ZipException;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.InvalidNumberEncodingException;
import org.apache.avro.Schema;
import org.apache.avro.SchemaNormalization;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;

/**
 * Turns plain events in Avro into their JSON lines, so that one reader checks both forms. It takes
 * single objects of the published schema, one after the other, or a container file with any flat
 * schema.
 *
 * <p>Avro's own readers allocate whatever length the bytes claim, so they are not used on what
 * callers send.
 */
public final class AvroEvents {
  private static final byte[] SINGLE_OBJECT = {(byte) 0xC3, 1};
  private static final int MOST_TEXT_BYTES = 1 << 20;
  private static final int MOST_BLOCK_BYTES = 16 << 20;
  private static final JsonFactory JSON = new JsonFactory();

  /** Apart, so that a command which only asks whether a file is Avro does not start Avro. */
  private static final class Published {
    static final Schema SCHEMA = published();
    static final long FINGERPRINT = SchemaNormalization.parsingFingerprint64(SCHEMA);
  }

  private final OutputStream out;
  private final ByteArrayOutputStream line = new ByteArrayOutputStream();
  private final long mostBytes;
  private long written;
  private long events;

  private AvroEvents(OutputStream out, long mostBytes) {
    this.out = out;
    this.mostBytes = mostBytes;
  }

  private static Schema published() {
    try (InputStream in = AvroEvents.class.getResourceAsStream("/events/event.avsc")) {
      return new Schema.Parser().parse(in);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static boolean isAvro(byte[] head) {
    return startsWith(head, SINGLE_OBJECT) || startsWith(head, DataFileConstants.MAGIC);
  }

  private static boolean startsWith(byte[] bytes, byte[] magic) {
    return bytes.length >= magic.length
        && Arrays.equals(bytes, 0, magic.length, magic, 0, magic.length);
  }

  /** Throws {@link UserError}, which quotes no value. */
  public static byte[] toJsonLines(byte[] avro, long mostBytes) {
    ByteArrayOutputStream lines = new ByteArrayOutputStream();
    try {
      toJsonLines(new ByteArrayInputStream(avro), lines, mostBytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return lines.toByteArray();
  }

  /** The whole events before a fault have been written when it is thrown. */
  public static void toJsonLines(InputStream avro, OutputStream out, long mostBytes)
      throws IOException {
    InputStream in = avro.markSupported() ? avro : new BufferedInputStream(avro);
    AvroEvents reading = new AvroEvents(out, mostBytes);
    try {
      if (peek(in) == DataFileConstants.MAGIC[0]) {
        reading.container(in);
      } else {
        reading.singleObjects(in);
      }
    } catch (EOFException
        | ZipException
        | AvroRuntimeException
        | IndexOutOfBoundsException
        | UnsupportedOperationException
        | InvalidNumberEncodingException e) {
      throw reading.damaged();
    }
  }

  private UserError damaged() {
    return new UserError(
        "the Avro data is damaged or cut short after " + Text.count(events, "event"));
  }

  private static int peek(InputStream in) throws IOException {
    in.mark(1);
    int next = in.read();
    in.reset();
    return next;
  }

  private void singleObjects(InputStream in) throws IOException {
    BinaryDecoder decoder = DecoderFactory.get().directBinaryDecoder(in, null);
    while (peek(in) >= 0) {
      if (!Arrays.equals(fixed(decoder, 2, 2), SINGLE_OBJECT)) {
        throw damaged();
      }
      if (ByteBuffer.wrap(fixed(decoder, Long.BYTES, Long.BYTES))
              .order(ByteOrder.LITTLE_ENDIAN)
              .getLong()
          != Published.FINGERPRINT) {
        throw new UserError(
            "the Avro value was not written with the published event.avsc, or is a newer publisher's");
      }
      event(Published.SCHEMA, decoder);
    }
  }

  private void container(InputStream in) throws IOException {
    BinaryDecoder decoder = DecoderFactory.get().directBinaryDecoder(in, null);
    decoder.skipFixed(DataFileConstants.MAGIC.length);
    Map<String, String> header = new HashMap<>();
    for (long left = decoder.readMapStart();
        left > 0;
        left = left > 1 ? left - 1 : decoder.mapNext()) {
      header.put(text(decoder), text(decoder));
      header.keySet().retainAll(Set.of(DataFileConstants.SCHEMA, DataFileConstants.CODEC));
    }
    Schema schema = new Schema.Parser().parse(header.getOrDefault(DataFileConstants.SCHEMA, "{}"));
    String codec = header.getOrDefault(DataFileConstants.CODEC, DataFileConstants.NULL_CODEC);
    boolean deflated = codec.equals(DataFileConstants.DEFLATE_CODEC);
    if (!deflated && !codec.equals(DataFileConstants.NULL_CODEC)) {
      throw new UserError(
          "the Avro file's codec is " + Text.quote(codec) + "; write it with deflate or none");
    }
    byte[] sync = fixed(decoder, DataFileConstants.SYNC_SIZE, DataFileConstants.SYNC_SIZE);
    while (peek(in) >= 0) {
      long count = decoder.readLong();
      InputStream block =
          new ByteArrayInputStream(fixed(decoder, decoder.readLong(), MOST_BLOCK_BYTES));
      Inflater inflater = new Inflater(true);
      try {
        BinaryDecoder records =
            DecoderFactory.get()
                .binaryDecoder(deflated ? new InflaterInputStream(block, inflater) : block, null);
        for (long i = 0; i < count; i++) {
          event(schema, records);
        }
      } finally {
        inflater.end();
      }
      if (!Arrays.equals(sync, fixed(decoder, sync.length, sync.length))) {
        throw damaged();
      }
    }
  }

  private void event(Schema schema, BinaryDecoder decoder) throws IOException {
    line.reset();
    try (JsonGenerator json = JSON.createGenerator(line)) {
      json.writeStartObject();
      for (Schema.Field field : schema.getFields()) {
        json.writeFieldName(field.name());
        value(field.name(), field.schema(), decoder, json);
      }
    }
    line.write('\n');
    written += line.size();
    if (written > mostBytes) {
      throw new UserError(
          "the Avro events are over the limit of " + (mostBytes >> 20) + " MiB as JSON");
    }
    line.writeTo(out);
    events++;
  }

  private void value(String field, Schema schema, BinaryDecoder in, JsonGenerator json)
      throws IOException {
    if (line.size() > 2 * MOST_TEXT_BYTES) {
      throw new UserError(field + " takes an Avro event over the limit of 2 MiB");
    }
    switch (schema.getType()) {
      case NULL -> json.writeNull();
      case BOOLEAN -> json.writeBoolean(in.readBoolean());
      case INT, LONG -> json.writeNumber(in.readLong());
      case FLOAT -> json.writeNumber(in.readFloat());
      case DOUBLE -> json.writeNumber(in.readDouble());
      case STRING -> json.writeString(text(in));
      case ENUM -> json.writeString(schema.getEnumSymbols().get(in.readEnum()));
      case UNION -> value(field, schema.getTypes().get(in.readIndex()), in, json);
      case ARRAY -> {
        json.writeStartArray();
        for (long left = in.readArrayStart();
            left > 0;
            left = left > 1 ? left - 1 : in.arrayNext()) {
          value(field, schema.getElementType(), in, json);
        }
        json.writeEndArray();
      }
      case RECORD, MAP, BYTES, FIXED ->
          throw new UserError(
              field
                  + " has the Avro type "
                  + schema.getType().getName()
                  + "; an event holds only numbers, text, flags and lists");
    }
  }

  private String text(BinaryDecoder in) throws IOException {
    return new String(fixed(in, in.readLong(), MOST_TEXT_BYTES), UTF_8);
  }

  private byte[] fixed(BinaryDecoder in, long length, int most) throws IOException {
    if (length < 0 || length > most) {
      throw new UserError(
          "the Avro data is damaged after "
              + Text.count(events, "event")
              + ", or has a text over 1 MiB or a block over 16 MiB");
    }
    byte[] bytes = new byte[(int) length];
    in.readFixed(bytes);
    return bytes;
  }
}
