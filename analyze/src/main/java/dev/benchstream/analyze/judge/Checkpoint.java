package dev.benchstream.analyze.judge;

import dev.benchstream.analyze.detect.Gauges;
import dev.benchstream.schemas.avro.Codec;
import dev.benchstream.schemas.run.Run;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/**
 * The judge's state between two runs of a sweep. It is only a cache, and never leaves the process
 * that made it, so Java's own serialization will do and no class needs code to restore itself.
 *
 * @param after the last run that the state has taken in
 * @param constants the immutable objects that the state refers to, which are shared and not copied
 */
@SuppressWarnings("ArrayRecordComponent") // Checkpoints are never compared.
public record Checkpoint(Run after, byte[] state, List<Object> constants) {
  private record StoredRun(byte[] avro) implements Serializable {}

  private record Constant(int index) implements Serializable {}

  public static Checkpoint of(Run after, Serializable state) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    List<Object> constants = new ArrayList<>();
    try (ObjectOutputStream out =
        new ObjectOutputStream(bytes) {
          {
            enableReplaceObject(true);
          }

          @Override
          protected Object replaceObject(Object object) {
            if (object instanceof Run run) {
              return new StoredRun(Codec.RUNS.encode(run));
            }
            if (object instanceof Gauges
                || (object instanceof Record && !(object instanceof Serializable))) {
              constants.add(object);
              return new Constant(constants.size() - 1);
            }
            return object;
          }
        }) {
      out.writeObject(state);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new Checkpoint(after, bytes.toByteArray(), List.copyOf(constants));
  }

  /** A fresh copy of the state. */
  public <T> T restore(Class<T> type) {
    try (ObjectInputStream in =
        new ObjectInputStream(new ByteArrayInputStream(state)) {
          {
            enableResolveObject(true);
          }

          @Override
          protected Object resolveObject(Object object) {
            if (object instanceof StoredRun run) {
              return Codec.RUNS.decode(run.avro);
            }
            return object instanceof Constant constant ? constants.get(constant.index) : object;
          }
        }) {
      return type.cast(in.readObject());
    } catch (IOException | ClassNotFoundException e) {
      throw new IllegalStateException("a checkpoint cannot be read", e);
    }
  }
}
