package dev.benchstream.schemas.avro;

import java.io.IOException;
import org.apache.avro.Schema;
import org.apache.avro.io.Encoder;
import org.jspecify.annotations.Nullable;

/** How one Java type is written in Avro. */
record Binding(Schema schema, Write write, Read read) {
  interface Write {
    void to(Encoder out, Object value) throws IOException;
  }

  interface Read {
    @Nullable Object from(Input in) throws IOException;
  }
}
