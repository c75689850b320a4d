package dev.benchstream.schemas.avro;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.avro.Schema;

/** The schemas under {@code avro/format-N/}. A released one is never changed or removed. */
final class ReleasedSchemas {
  private static final int LATEST_FORMAT = 3;

  private ReleasedSchemas() {}

  /** Oldest first. A format has the schemas of the topics that it adds or changes. */
  static List<Schema> of(Topic topic) {
    List<Schema> schemas = new ArrayList<>();
    for (int format = 1; format <= LATEST_FORMAT; format++) {
      try (InputStream in =
          ReleasedSchemas.class.getResourceAsStream(
              "/avro/format-" + format + "/" + topic.word() + ".avsc")) {
        if (in != null) {
          schemas.add(new Schema.Parser().parse(in));
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return schemas;
  }
}
