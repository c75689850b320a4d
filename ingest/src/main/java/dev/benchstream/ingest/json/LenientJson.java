package dev.benchstream.ingest.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.schemas.text.UserError;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * UTF-8 JSON as Python writes it, with bare NaN and Infinity, and faults told without quoting it.
 */
public final class LenientJson {
  private static final int MAX_DEPTH = 100;
  private static final int MAX_STRING_CHARS = 16 << 20;
  private static final Pattern NUMBER =
      Pattern.compile("[-+]?(\\d{1,40}(\\.\\d{0,40})?|\\.\\d{1,40})([eE][-+]?\\d{1,3})?");
  private static final Set<String> UNKNOWN =
      Set.of("", "nan", "n/a", "null", "none", "inf", "-inf", "infinity", "-infinity");

  public static final JsonFactory FACTORY =
      JsonFactory.builder()
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .enable(JsonReadFeature.ALLOW_TRAILING_COMMA)
          .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
          .disable(JsonFactory.Feature.CHARSET_DETECTION)
          .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(MAX_DEPTH)
                  .maxStringLength(MAX_STRING_CHARS)
                  .build())
          .build();

  private LenientJson() {}

  /** Jackson's own message may hold a prompt or a key, so it is never passed on. */
  public static String cause(JsonProcessingException fault) {
    if (fault instanceof StreamConstraintsException) {
      return "the JSON is over a limit: "
          + MAX_DEPTH
          + " levels of nesting, 16 MiB in a string, 1000 digits or 50,000 characters in a key";
    }
    if (endsEarly(fault)) {
      return "the JSON ends early: it was cut short, or is still being written";
    }
    return "not valid JSON"
        + (fault.getLocation() == null ? "" : " near column " + fault.getLocation().getColumnNr());
  }

  public static boolean endsEarly(JsonProcessingException fault) {
    return fault instanceof JsonEOFException
        || String.valueOf(fault.getOriginalMessage()).startsWith("Unexpected end-of-input");
  }

  /**
   * Moves to the value of the object's next field and returns its name; null at the object's end.
   */
  public static @Nullable String nextField(JsonParser parser) throws IOException {
    String name = parser.nextFieldName();
    if (name != null) {
      parser.nextToken();
    }
    return name;
  }

  /** Moves to the value of one of the object's remaining fields; false at the object's end. */
  public static boolean seek(JsonParser parser, String field) throws IOException {
    for (String name = nextField(parser); name != null; name = nextField(parser)) {
      if (name.equals(field)) {
        return true;
      }
      parser.skipChildren();
    }
    return false;
  }

  /** Skips the rest of the object whose field the parser has just read. */
  public static void finishObject(JsonParser parser) throws IOException {
    while (nextField(parser) != null) {
      parser.skipChildren();
    }
  }

  /** What to do with a value. It leaves the parser on the value's last token. */
  public interface Visitor {
    void visit() throws IOException;
  }

  /** Visits each item of the list that the parser is on. Null counts as an empty list. */
  public static void forEachItem(JsonParser parser, String name, Visitor visitor)
      throws IOException {
    if (parser.hasToken(JsonToken.VALUE_NULL)) {
      return;
    }
    require(parser, JsonToken.START_ARRAY, name);
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      visitor.visit();
    }
  }

  public static void require(JsonParser parser, JsonToken start, String name) {
    if (!parser.hasToken(start)) {
      throw new UserError(
          name + (start == JsonToken.START_ARRAY ? " is not a list" : " is not an object"));
    }
  }

  /** The number that the parser is on, in quotes or not; NaN for null and its likes. */
  public static double number(JsonParser parser, String name) throws IOException {
    if (parser.currentToken().isNumeric()) {
      return parser.getDoubleValue();
    }
    String text = parser.getText().strip();
    if (isNumber(text)) {
      return Double.parseDouble(text);
    }
    if (meansUnknown(text)) {
      return Double.NaN;
    }
    throw new UserError(name + " is not a number");
  }

  public static boolean isNumber(String text) {
    return NUMBER.matcher(text).matches();
  }

  public static boolean meansUnknown(String text) {
    return UNKNOWN.contains(text.toLowerCase(Locale.ROOT));
  }

  /** Compact UTF-8. Written here, as loading an ObjectMapper would slow every start. */
  public static byte[] bytes(JsonNode tree) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (JsonGenerator out = FACTORY.createGenerator(bytes)) {
      write(tree, out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  private static void write(JsonNode node, JsonGenerator out) throws IOException {
    if (node.isObject()) {
      out.writeStartObject();
      for (Map.Entry<String, JsonNode> field : node.properties()) {
        out.writeFieldName(field.getKey());
        write(field.getValue(), out);
      }
      out.writeEndObject();
    } else if (node.isArray()) {
      out.writeStartArray();
      for (JsonNode item : node) {
        write(item, out);
      }
      out.writeEndArray();
    } else if (node.isTextual()) {
      out.writeString(node.textValue());
    } else {
      out.writeRawValue(node.asText());
    }
  }
}
