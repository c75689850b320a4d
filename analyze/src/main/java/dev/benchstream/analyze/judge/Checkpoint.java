package dev.benchstream.analyze.judge;

import dev.benchstream.analyze.detect.Gauges;
import dev.benchstream.analyze.policy.Rules;
import dev.benchstream.schemas.avro.Codec;
import dev.benchstream.schemas.run.Run;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.NotSerializableException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The judge's state between two runs of a sweep. It is only a cache, and only the same code reads
 * it again, so Java's own serialization will do and no class needs code to restore itself.
 *
 * @param after the last run that the state has taken in
 */
@SuppressWarnings("ArrayRecordComponent") // Checkpoints are never compared.
public record Checkpoint(Run after, byte[] state) {
  private static final ObjectInputFilter OWN_CLASSES =
      ObjectInputFilter.Config.createFilter("dev.benchstream.**;java.base/*;!*");

  private static final ClassValue<Shape> SHAPES =
      new ClassValue<>() {
        @Override
        protected Shape computeValue(Class<?> type) {
          return Shape.of(type);
        }
      };

  private record StoredRun(byte[] avro) implements Serializable {}

  private record StoredGauges(Object rules) implements Serializable {}

  /** Any other record, so that none need be marked as serializable. */
  private record StoredRecord(Class<?> type, Object[] components) implements Serializable {}

  private record Shape(List<Method> accessors, Constructor<?> constructor) {
    static Shape of(Class<?> type) {
      List<Method> accessors =
          Stream.of(type.getRecordComponents()).map(RecordComponent::getAccessor).toList();
      List<Class<?>> types = accessors.stream().<Class<?>>map(Method::getReturnType).toList();
      Constructor<?> canonical =
          Stream.of(type.getDeclaredConstructors())
              .filter(one -> List.of(one.getParameterTypes()).equals(types))
              .findFirst()
              .orElseThrow();
      accessors.forEach(accessor -> accessor.setAccessible(true));
      canonical.setAccessible(true);
      return new Shape(accessors, canonical);
    }
  }

  public static Checkpoint of(Run after, Serializable state) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out =
        new ObjectOutputStream(bytes) {
          {
            enableReplaceObject(true);
          }

          @Override
          protected Object replaceObject(Object object) throws IOException {
            return object instanceof Serializable ? object : stored(object);
          }
        }) {
      out.writeObject(state);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new Checkpoint(after, bytes.toByteArray());
  }

  private static Object stored(Object object) throws IOException {
    if (object instanceof Run run) {
      return new StoredRun(Codec.RUNS.encode(run));
    } else if (object instanceof Gauges gauges) {
      return new StoredGauges(gauges.rules());
    } else if (object instanceof List<?> view) {
      return new ArrayList<>(view);
    } else if (object instanceof Set<?> view) {
      return new LinkedHashSet<>(view);
    } else if (!(object instanceof Record)) {
      throw new NotSerializableException(object.getClass().getName());
    }
    List<Object> components = new ArrayList<>();
    try {
      for (Method accessor : SHAPES.get(object.getClass()).accessors) {
        components.add(accessor.invoke(object));
      }
    } catch (ReflectiveOperationException e) {
      throw new IOException(e);
    }
    return new StoredRecord(object.getClass(), components.toArray());
  }

  /** A fresh copy of the state. */
  public <T> T restore(Class<T> type) {
    try (ObjectInputStream in =
        new ObjectInputStream(new ByteArrayInputStream(state)) {
          {
            enableResolveObject(true);
            setObjectInputFilter(OWN_CLASSES);
          }

          @Override
          protected Object resolveObject(Object object) throws IOException {
            return restored(object);
          }
        }) {
      return type.cast(in.readObject());
    } catch (IOException | ClassNotFoundException e) {
      throw new IllegalStateException("a checkpoint cannot be read", e);
    }
  }

  private static Object restored(Object object) throws IOException {
    if (object instanceof StoredRun run) {
      return Codec.RUNS.decode(run.avro);
    } else if (object instanceof StoredGauges gauges) {
      return new Gauges((Rules) gauges.rules);
    }
    try {
      return object instanceof StoredRecord record
          ? SHAPES.get(record.type).constructor.newInstance(record.components)
          : object;
    } catch (ReflectiveOperationException e) {
      throw new IOException(e);
    }
  }
}
