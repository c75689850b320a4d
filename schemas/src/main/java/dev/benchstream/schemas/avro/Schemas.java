package dev.benchstream.schemas.avro;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.avro.Schema;
import org.apache.avro.SchemaNormalization;

/**
 * Every schema that a release has written, from {@code avro/format-N/}. A format has the schemas of
 * the topics that it adds or changes, and a released one is never changed or removed.
 */
public final class Schemas {
  private static final int LATEST_FORMAT = 3;

  /** A topic's schema from one format on. */
  record Released(Topic topic, int format, long fingerprint, Schema schema) {}

  private Schemas() {}

  /** Oldest first. */
  static List<Released> of(Topic topic) {
    List<Released> schemas = new ArrayList<>();
    for (int format = 1; format <= LATEST_FORMAT; format++) {
      try (InputStream in =
          Schemas.class.getResourceAsStream(
              "/avro/format-" + format + "/" + topic.word() + ".avsc")) {
        if (in != null) {
          Schema schema = new Schema.Parser().parse(in);
          schemas.add(
              new Released(
                  topic, format, SchemaNormalization.parsingFingerprint64(schema), schema));
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return schemas;
  }

  /**
   * The JSON of the schema with this fingerprint. Avro's libraries differ in the order in which
   * they print its bytes, so either order finds it.
   */
  public static Optional<String> json(long fingerprint) {
    return Codec.ALL.stream()
        .flatMap(codec -> codec.released().stream())
        .filter(
            one ->
                one.fingerprint == fingerprint || one.fingerprint == Long.reverseBytes(fingerprint))
        .findFirst()
        .map(one -> one.schema.toString());
  }
}
