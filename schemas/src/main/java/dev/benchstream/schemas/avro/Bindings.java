package dev.benchstream.schemas.avro;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import dev.benchstream.schemas.text.StoredAs;
import dev.benchstream.schemas.text.Word;
import java.io.IOException;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.avro.JsonProperties;
import org.apache.avro.Schema;
import org.apache.avro.io.Encoder;
import org.jspecify.annotations.Nullable;

/**
 * Derives a type's Avro schema, writer and reader from its record components and their nullness.
 * The records are then the only definition, with no generated twins to map to and from.
 */
final class Bindings {
  private static final String NAMESPACE = "dev.benchstream";
  private static final PropertyNamingStrategies.NamingBase SNAKE_CASE =
      (PropertyNamingStrategies.NamingBase) PropertyNamingStrategies.SNAKE_CASE;

  private final Map<Class<?>, Binding> known = new HashMap<>(Leaves.BY_CLASS);

  Binding of(Class<?> type) {
    Binding binding = known.get(type);
    if (binding == null) {
      if (type.isEnum()) {
        binding = enumeration(type);
      } else if (type.isRecord()) {
        binding = record(type);
      } else if (type.isSealed()) {
        binding = union(type);
      } else {
        throw new IllegalArgumentException(type + " has no Avro form");
      }
      known.put(type, binding);
    }
    return binding;
  }

  private Binding of(AnnotatedType type) {
    if (type instanceof AnnotatedParameterizedType generic) {
      // A list's element or a map's value is its last type argument.
      AnnotatedType[] arguments = generic.getAnnotatedActualTypeArguments();
      Binding item = of(arguments[arguments.length - 1]);
      return arguments.length == 1 ? list(item) : map(item);
    }
    return of((Class<?>) type.getType());
  }

  private static Binding enumeration(Class<?> type) {
    Object[] constants = type.getEnumConstants();
    List<String> words =
        Arrays.stream(constants).map(constant -> ((Word) constant).word()).toList();
    return new Binding(
        Schema.createEnum(name(type), null, NAMESPACE, words),
        (out, value) -> out.writeEnum(Arrays.asList(constants).indexOf(value)),
        in -> constants[in.decoder().readEnum()]);
  }

  private Binding union(Class<?> type) {
    List<Class<?>> cases =
        Arrays.stream(type.getPermittedSubclasses())
            .sorted(Comparator.comparing(Class::getName))
            .toList();
    List<Binding> branches = cases.stream().map(this::of).toList();
    return new Binding(
        Schema.createUnion(branches.stream().map(Binding::schema).toList()),
        (out, value) -> {
          int index = cases.indexOf(value.getClass());
          out.writeIndex(index);
          branches.get(index).write().to(out, value);
        },
        in -> branches.get(in.decoder().readIndex()).read().from(in));
  }

  private static Binding list(Binding item) {
    return new Binding(
        Schema.createArray(item.schema()),
        (out, value) -> {
          Collection<?> items = (Collection<?>) value;
          out.writeArrayStart();
          out.setItemCount(items.size());
          for (Object each : items) {
            item.write().to(out, each);
          }
          out.writeArrayEnd();
        },
        in -> {
          List<@Nullable Object> items = new ArrayList<>();
          for (long n = in.decoder().readArrayStart(); n != 0; n = in.decoder().arrayNext()) {
            for (int left = in.bounded(n); left > 0; left--) {
              items.add(item.read().from(in));
            }
          }
          return Collections.unmodifiableList(items);
        });
  }

  private static Binding map(Binding item) {
    return new Binding(
        Schema.createMap(item.schema()),
        (out, value) -> {
          // In key order, so that equal values are equal bytes.
          Map<?, ?> entries = new TreeMap<>((Map<?, ?>) value);
          out.writeMapStart();
          out.setItemCount(entries.size());
          for (Map.Entry<?, ?> entry : entries.entrySet()) {
            out.writeString((String) entry.getKey());
            item.write().to(out, entry.getValue());
          }
          out.writeMapEnd();
        },
        in -> {
          Map<String, @Nullable Object> entries = new LinkedHashMap<>();
          for (long n = in.decoder().readMapStart(); n != 0; n = in.decoder().mapNext()) {
            for (int left = in.bounded(n); left > 0; left--) {
              entries.put(in.string(), item.read().from(in));
            }
          }
          return Collections.unmodifiableMap(entries);
        });
  }

  private Binding record(Class<?> type) {
    RecordComponent[] components = type.getRecordComponents();
    List<Component> parts = Arrays.stream(components).map(this::component).toList();
    Constructor<?> constructor;
    try {
      constructor =
          type.getDeclaredConstructor(
              Arrays.stream(components).map(RecordComponent::getType).toArray(Class<?>[]::new));
      constructor.setAccessible(true);
    } catch (NoSuchMethodException e) {
      throw new AssertionError("every record has a canonical constructor", e);
    }
    return new Binding(
        Schema.createRecord(
            name(type), null, NAMESPACE, false, parts.stream().map(Component::field).toList()),
        (out, value) -> {
          for (Component part : parts) {
            part.write(out, value);
          }
        },
        in -> {
          @Nullable Object[] values = new Object[parts.size()];
          for (int i = 0; i < values.length; i++) {
            values[i] = parts.get(i).read(in);
          }
          try {
            return constructor.newInstance(values);
          } catch (ReflectiveOperationException e) {
            throw new IOException("not a valid " + type.getSimpleName(), e);
          }
        });
  }

  private Component component(RecordComponent component) {
    Method accessor = component.getAccessor();
    accessor.setAccessible(true);
    return new Component(
        accessor,
        of(component.getAnnotatedType()),
        component.getAnnotatedType().isAnnotationPresent(Nullable.class));
  }

  private static String name(Class<?> type) {
    Class<?> outer = type.getEnclosingClass();
    StoredAs stored = type.getAnnotation(StoredAs.class);
    return (outer == null ? "" : name(outer))
        + (stored == null ? type.getSimpleName() : stored.value());
  }

  private record Component(Method accessor, Binding binding, boolean nullable) {
    /** Whatever has a natural default gets one, so that it can be added to a released record. */
    Schema.Field field() {
      String name = SNAKE_CASE.translate(accessor.getName());
      Schema schema = binding.schema();
      if (nullable) {
        return new Schema.Field(
            name,
            Schema.createUnion(Schema.create(Schema.Type.NULL), schema),
            null,
            JsonProperties.NULL_VALUE);
      }
      return switch (schema.getType()) {
        case BOOLEAN -> new Schema.Field(name, schema, null, false);
        case ARRAY -> new Schema.Field(name, schema, null, List.of());
        case MAP -> new Schema.Field(name, schema, null, Map.of());
        default -> new Schema.Field(name, schema);
      };
    }

    void write(Encoder out, Object owner) throws IOException {
      Object value;
      try {
        value = accessor.invoke(owner);
      } catch (IllegalAccessException | InvocationTargetException e) {
        throw new IllegalStateException(e);
      }
      if (nullable) {
        out.writeIndex(value == null ? 0 : 1);
      }
      if (value != null || !nullable) {
        binding.write().to(out, requireNonNull(value, accessor.getName()));
      }
    }

    @Nullable Object read(Input in) throws IOException {
      return nullable && in.decoder().readIndex() == 0 ? null : binding.read().from(in);
    }
  }
}
