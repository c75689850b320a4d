package dev.benchstream.schemas.text;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.dataformat.yaml.YAMLGenerator;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.fasterxml.jackson.dataformat.yaml.YAMLParser;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.yaml.snakeyaml.error.MarkedYAMLException;

/**
 * Reads a settings file into a record, strictly: an unknown or repeated key is an error with its
 * line. A record's constructor can throw {@link UserError}, which then gets a line too. Messages
 * quote no values of their own accord, since a settings file may hold secrets.
 */
public final class YamlFile {
  private static final int MAX_BYTES = 1 << 20;
  private static final YAMLMapper MAPPER =
      YAMLMapper.builder()
          .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
          .disable(YAMLGenerator.Feature.WRITE_DOC_START_MARKER, YAMLGenerator.Feature.SPLIT_LINES)
          .enable(YAMLGenerator.Feature.INDENT_ARRAYS_WITH_INDICATOR)
          .addModule(new SimpleModule().addDeserializer(Duration.class, new DurationReader()))
          .build();

  private YamlFile() {}

  /** A fault at a line of a settings file. */
  public static final class Fault extends UserError {
    private static final long serialVersionUID = 1;
    private final long line;
    private final String reason;

    Fault(String file, long line, String reason) {
      super(file + ":" + line + ": " + reason);
      this.line = line;
      this.reason = reason;
    }

    public long line() {
      return line;
    }

    public String reason() {
      return reason;
    }
  }

  public static <T> T read(Path file, Class<T> type) {
    try (InputStream in = Files.newInputStream(file)) {
      return read(file.toString(), in, type);
    } catch (IOException e) {
      throw new UserError(file + ": " + Faults.describe(e), e);
    }
  }

  /** A file without content reads as an empty mapping. */
  public static <T> T read(String name, InputStream in, Class<T> type) throws IOException {
    byte[] bytes = in.readNBytes(MAX_BYTES + 1);
    if (bytes.length > MAX_BYTES) {
      throw new Fault(name, 1, "larger than the limit of 1 MiB");
    }
    String text = Encodings.decode(bytes);
    Map<String, Integer> lines = linesOfKeys(name, text);
    try {
      T value = MAPPER.readValue(lines.isEmpty() ? "{}" : text, type);
      return value != null ? value : MAPPER.readValue("{}", type);
    } catch (JsonMappingException e) {
      JsonPointer place = JsonPointer.empty();
      for (JsonMappingException.Reference step : e.getPath()) {
        place =
            step.getFieldName() != null
                ? place.appendProperty(step.getFieldName())
                : place.appendIndex(step.getIndex());
      }
      String key = Text.printable(place.toString().replaceFirst("^/", "").replace('/', '.'));
      throw new Fault(name, lines.getOrDefault(place.toString(), 1), explain(key, e));
    }
  }

  /** A record as a file that {@link #read} takes. */
  public static String write(Object value) throws IOException {
    return MAPPER.writeValueAsString(value);
  }

  // Jackson builds a record when its mapping ends, so its own positions point past the fault.
  private static Map<String, Integer> linesOfKeys(String name, String text) throws IOException {
    Map<String, Integer> lines = new HashMap<>();
    try (YAMLParser parser = MAPPER.getFactory().createParser(text)) {
      int documents = 0;
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        int line = parser.currentTokenLocation().getLineNr();
        if (parser.isCurrentAlias()) {
          throw new Fault(name, line, "YAML aliases are not supported; write the value out");
        }
        if (token.isStructStart()
            && parser.getParsingContext().getParent().inRoot()
            && ++documents > 1) {
          throw new Fault(name, line, "a second YAML document starts here; use one");
        }
        if (!token.isStructEnd()) {
          lines.putIfAbsent(parser.getParsingContext().pathAsPointer().toString(), line);
        }
      }
    } catch (JsonProcessingException e) {
      if (e.getCause() instanceof MarkedYAMLException marked && marked.getProblemMark() != null) {
        // It looks like a space, and YAML stumbles over it only on a later line.
        long unbroken = text.lines().takeWhile(line -> !line.matches("(.*:| *)\u00a0.*")).count();
        if (unbroken <= marked.getProblemMark().getLine() && unbroken < text.lines().count()) {
          throw new Fault(
              name, unbroken + 1, "not valid YAML: a no-break space stands for a space");
        }
        throw new Fault(
            name, marked.getProblemMark().getLine() + 1L, "not valid YAML: " + marked.getProblem());
      }
      throw new Fault(
          name,
          e.getLocation() == null ? 1 : e.getLocation().getLineNr(),
          "not valid YAML: " + Text.printable(e.getOriginalMessage()));
    }
    return lines;
  }

  private static String explain(String key, JsonMappingException e) {
    if (e instanceof UnrecognizedPropertyException unknown) {
      return "unknown key "
          + key
          + "; known here: "
          + unknown.getKnownPropertyIds().stream()
              .map(Object::toString)
              .sorted()
              .collect(Collectors.joining(", "));
    }
    String prefix = key.isEmpty() ? "" : key + ": ";
    if (e.getCause() instanceof UserError cause) {
      return prefix + cause.getMessage();
    }
    if (e instanceof MismatchedInputException mismatch && mismatch.getTargetType() != null) {
      return prefix + "expected " + kindOf(mismatch.getTargetType());
    }
    return prefix + "a value is missing or of the wrong kind";
  }

  private static String kindOf(Class<?> type) {
    if (type.isEnum()) {
      return "one of "
          + Arrays.stream(type.getEnumConstants())
              .map(constant -> constant.toString().toLowerCase(Locale.ROOT))
              .collect(Collectors.joining(", "));
    }
    if (Collection.class.isAssignableFrom(type)) {
      return "a list";
    }
    return switch (type.getSimpleName().toLowerCase(Locale.ROOT)) {
      case "boolean" -> "true or false";
      case "int", "integer", "long", "short" -> "a whole number";
      case "double" -> "a number, such as 1.5";
      case "string" -> "text";
      default -> "a mapping of keys to values";
    };
  }

  private static final class DurationReader extends JsonDeserializer<Duration> {
    @Override
    public Duration deserialize(JsonParser parser, DeserializationContext context)
        throws IOException {
      return Durations.parse(parser.getText());
    }
  }
}
