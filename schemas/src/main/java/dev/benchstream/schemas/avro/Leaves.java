package dev.benchstream.schemas.avro;

import dev.benchstream.schemas.event.ChunkGaps;
import dev.benchstream.schemas.metric.Figure;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Map;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.io.Encoder;

/** The bindings of types that are not taken apart further. */
final class Leaves {
  private static final Binding BOOLEAN =
      plain(
          Schema.Type.BOOLEAN,
          (out, v) -> out.writeBoolean((Boolean) v),
          in -> in.decoder().readBoolean());
  private static final Binding INT =
      plain(Schema.Type.INT, (out, v) -> out.writeInt((Integer) v), in -> in.decoder().readInt());
  private static final Binding LONG =
      plain(Schema.Type.LONG, (out, v) -> out.writeLong((Long) v), in -> in.decoder().readLong());
  private static final Binding DOUBLE =
      plain(
          Schema.Type.DOUBLE,
          (out, v) -> out.writeDouble((Double) v),
          in -> in.decoder().readDouble());
  private static final Binding STRING =
      plain(Schema.Type.STRING, (out, v) -> out.writeString(v.toString()), Input::string);
  private static final Instant EARLIEST = Instant.EPOCH.plusNanos(Long.MIN_VALUE + 1_000_000_000);
  private static final Instant LATEST = Instant.EPOCH.plusNanos(Long.MAX_VALUE);

  static final Map<Class<?>, Binding> BY_CLASS =
      Map.ofEntries(
          Map.entry(boolean.class, BOOLEAN),
          Map.entry(Boolean.class, BOOLEAN),
          Map.entry(int.class, INT),
          Map.entry(Integer.class, INT),
          Map.entry(long.class, LONG),
          Map.entry(Long.class, LONG),
          Map.entry(double.class, DOUBLE),
          Map.entry(Double.class, DOUBLE),
          Map.entry(String.class, STRING),
          Map.entry(
              Figure.class,
              new Binding(STRING.schema(), STRING.write(), in -> Figure.parse(in.string()))),
          Map.entry(
              Instant.class,
              new Binding(
                  LogicalTypes.timestampNanos().addToSchema(Schema.create(Schema.Type.LONG)),
                  (out, v) -> out.writeLong(epochNanos((Instant) v)),
                  in -> Instant.EPOCH.plusNanos(in.decoder().readLong()))),
          Map.entry(
              ChunkGaps.class,
              new Binding(
                  Schema.createArray(Schema.create(Schema.Type.FLOAT)),
                  Leaves::writeGaps,
                  Leaves::readGaps)));

  private Leaves() {}

  private static Binding plain(Schema.Type type, Binding.Write write, Binding.Read read) {
    return new Binding(Schema.create(type), write, read);
  }

  // A time beyond 1677 to 2262 is held at that edge: one absurd date must not stop a stage.
  private static long epochNanos(Instant time) {
    Instant held = time.isBefore(EARLIEST) ? EARLIEST : time.isAfter(LATEST) ? LATEST : time;
    return ChronoUnit.NANOS.between(Instant.EPOCH, held);
  }

  // An Avro array of floats is its count and then little-endian floats, so it can be copied whole.
  private static void writeGaps(Encoder out, Object value) throws IOException {
    float[] gaps = ((ChunkGaps) value).millis();
    ByteBuffer block =
        ByteBuffer.allocate(gaps.length * Float.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    block.asFloatBuffer().put(gaps);
    out.writeArrayStart();
    out.setItemCount(gaps.length);
    out.writeFixed(block.array());
    out.writeArrayEnd();
  }

  private static ChunkGaps readGaps(Input in) throws IOException {
    float[] gaps = ChunkGaps.NONE.millis();
    int size = 0;
    for (long count = in.decoder().readArrayStart(); count != 0; count = in.decoder().arrayNext()) {
      byte[] block = in.bytes(count * Float.BYTES);
      // We write one block. Another client may write very many, so the room at least doubles.
      if (size + count > gaps.length) {
        gaps = Arrays.copyOf(gaps, size + Math.max(size, (int) count));
      }
      ByteBuffer.wrap(block)
          .order(ByteOrder.LITTLE_ENDIAN)
          .asFloatBuffer()
          .get(gaps, size, (int) count);
      size += (int) count;
    }
    return new ChunkGaps(size == gaps.length ? gaps : Arrays.copyOf(gaps, size));
  }
}
