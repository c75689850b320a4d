package dev.benchstream.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.benchstream.kafka.Message;
import dev.benchstream.kafka.Sender;
import dev.benchstream.schemas.avro.Topic;
import dev.benchstream.schemas.text.Faults;
import dev.benchstream.schemas.text.Json;
import dev.benchstream.schemas.text.UserError;
import dev.benchstream.schemas.text.Word;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/**
 * The form of a backup: one gzip stream, whose checksum covers all of it. In it are a line that
 * names the form, the manifest, each record after a byte of 1, and a last byte of 0.
 */
public final class BackupFile {
  private static final byte[] FORM = "benchstream backup 1\n".getBytes(UTF_8);
  private static final int BUFFER_BYTES = 64 << 10;

  private BackupFile() {}

  /** Gives a backup's bytes piece by piece, as it is given records. */
  static final class Encoder {
    private final ByteArrayOutputStream ready = new ByteArrayOutputStream();
    private final DataOutputStream out;

    Encoder(Manifest manifest) throws IOException {
      out =
          new DataOutputStream(
              new BufferedOutputStream(new GZIPOutputStream(ready, BUFFER_BYTES), BUFFER_BYTES));
      out.write(FORM);
      writeText(Json.write(manifest));
    }

    byte[] add(List<Message> records) throws IOException {
      for (Message record : records) {
        out.writeBoolean(true);
        writeText(record.topic().word());
        out.writeLong(record.offset());
        out.writeLong(record.time().toEpochMilli());
        writeText(record.key());
        out.writeInt(record.headers().size());
        for (Map.Entry<String, String> header : record.headers().entrySet()) {
          writeText(header.getKey());
          writeText(header.getValue());
        }
        writeBytes(record.value());
      }
      return take();
    }

    byte[] finish() throws IOException {
      out.writeBoolean(false);
      out.close();
      return take();
    }

    private byte[] take() {
      byte[] bytes = ready.toByteArray();
      ready.reset();
      return bytes;
    }

    private void writeText(@Nullable String text) throws IOException {
      writeBytes(text == null ? null : text.getBytes(UTF_8));
    }

    private void writeBytes(byte @Nullable [] bytes) throws IOException {
      out.writeInt(bytes == null ? -1 : bytes.length);
      out.write(bytes == null ? new byte[0] : bytes);
    }
  }

  /** Reads all of it, and throws {@link UserError} unless it is whole. */
  public static Manifest check(Path file) {
    return read(file, record -> {});
  }

  /** Damage may show only at the end, so {@link #check} comes first. */
  static Manifest read(Path file, Consumer<Message> reader) {
    try (InputStream raw = Files.newInputStream(file)) {
      DataInputStream in = open(file, raw);
      Manifest manifest = Json.MAPPER.readValue(requiredText(in), Manifest.class);
      if (manifest.ends() == null || manifest.schemas() == null) {
        throw new ZipException("no manifest");
      }
      if (!manifest.understood()) {
        in.transferTo(OutputStream.nullOutputStream());
        throw new UserError(file + " was made by a later release of benchstream; use that one");
      }
      Map<Topic, Long> next = new EnumMap<>(Topic.class);
      while (in.readBoolean()) {
        Message record = record(in);
        if (record.offset() < next.getOrDefault(record.topic(), 0L)
            || record.offset() >= manifest.endOf(record.topic())) {
          throw new ZipException("a record out of place");
        }
        next.put(record.topic(), record.offset() + 1);
        reader.accept(record);
      }
      // Reading past the end is what compares the checksum.
      if (in.read() >= 0
          || Manifest.history().stream()
              .anyMatch(topic -> next.getOrDefault(topic, 0L) != manifest.endOf(topic))) {
        throw new ZipException("not the records of the manifest");
      }
      return manifest;
    } catch (EOFException e) {
      throw new UserError(file + " is cut off, or damaged", e);
    } catch (ZipException | JsonProcessingException e) {
      throw new UserError(file + " is damaged", e);
    } catch (IOException e) {
      throw new UserError(file + ": " + Faults.describe(e), e);
    }
  }

  private static DataInputStream open(Path file, InputStream raw) throws IOException {
    try {
      DataInputStream in =
          new DataInputStream(
              new BufferedInputStream(new GZIPInputStream(raw, BUFFER_BYTES), BUFFER_BYTES));
      if (Arrays.equals(in.readNBytes(FORM.length), FORM)) {
        return in;
      }
    } catch (ZipException e) {
      // Reported below.
    }
    throw new UserError(file + " is not a backup of benchstream, or its start is damaged");
  }

  private static Message record(DataInputStream in) throws IOException {
    Topic topic =
        Word.parse(Topic.class, requiredText(in)).orElseThrow(() -> new ZipException("no topic"));
    long offset = in.readLong();
    Instant time = Instant.ofEpochMilli(in.readLong());
    byte[] key = bytes(in);
    Map<String, String> headers = new HashMap<>();
    for (int left = in.readInt(); left > 0; left--) {
      headers.put(requiredText(in), requiredText(in));
    }
    return new Message(
        topic, 0, offset, key == null ? null : new String(key, UTF_8), bytes(in), headers, time);
  }

  private static String requiredText(DataInputStream in) throws IOException {
    return new String(
        Optional.ofNullable(bytes(in)).orElseThrow(() -> new ZipException("no text")), UTF_8);
  }

  private static byte @Nullable [] bytes(DataInputStream in) throws IOException {
    int length = in.readInt();
    if (length < -1 || length > Sender.MAX_VALUE_BYTES) {
      throw new ZipException("no length");
    }
    if (length < 0) {
      return null;
    }
    byte[] bytes = new byte[length];
    in.readFully(bytes);
    return bytes;
  }
}
