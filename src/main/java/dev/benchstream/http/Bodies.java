package dev.benchstream.http;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import dev.benchstream.schemas.text.Json;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.text.UserError;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The JSON bodies of requests, read strictly. Its methods throw {@link UserError}. */
public final class Bodies {
  private static final PropertyNamingStrategies.NamingBase SNAKE_CASE =
      (PropertyNamingStrategies.NamingBase) PropertyNamingStrategies.SNAKE_CASE;

  private Bodies() {}

  public static <T> T parse(byte[] body, Class<T> type) {
    try {
      T request =
          Json.MAPPER
              .readerFor(type)
              .with(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
              .readValue(body);
      if (request != null) {
        requireWhole("", request);
        return request;
      }
    } catch (UnrecognizedPropertyException e) {
      throw new UserError("unknown field " + Text.quote(e.getPropertyName()), e);
    } catch (IOException e) {
      if (e.getCause() instanceof UserError cause) {
        throw cause;
      }
      if (e instanceof JsonMappingException mapping && !mapping.getPath().isEmpty()) {
        throw new UserError(
            "field " + mapping.getPath().get(0).getFieldName() + " has a value of the wrong kind",
            e);
      }
    }
    throw new UserError("the body must be a JSON object");
  }

  /** JSON leaves out what a record's type says is never null. Nested records are checked too. */
  private static void requireWhole(String place, Object value) {
    if (value instanceof Record) {
      for (RecordComponent part : value.getClass().getRecordComponents()) {
        Object inner = read(part, value);
        String name = place + (place.isEmpty() ? "" : ".") + SNAKE_CASE.translate(part.getName());
        if (inner != null) {
          requireWhole(name, inner);
        } else if (!part.getAnnotatedType().isAnnotationPresent(Nullable.class)) {
          throw new UserError("field " + name + " is missing");
        }
      }
    } else if (value instanceof Map<?, ?> map) {
      requireWhole(place, map.values());
    } else if (value instanceof Collection<?> items) {
      for (Object item : items) {
        if (item == null) {
          throw new UserError("field " + place + " holds a null");
        }
        requireWhole(place, item);
      }
    }
  }

  private static @Nullable Object read(RecordComponent part, Object owner) {
    try {
      Method accessor = part.getAccessor();
      accessor.setAccessible(true);
      return accessor.invoke(owner);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }
}
