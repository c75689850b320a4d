package dev.benchstream.ingest.json;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.schemas.run.Source;
import dev.benchstream.schemas.text.UserError;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A place in a filtered document, which may hold nothing. It knows its path, for messages and
 * sources.
 */
public record DocNode(JsonNode json, String path) {
  public static DocNode root(JsonNode json) {
    return new DocNode(json, "");
  }

  /** Follows a dotted path. */
  public DocNode at(String steps) {
    JsonNode found = json;
    for (String step : steps.split("\\.")) {
      found = found.path(step);
    }
    return new DocNode(found, path.isEmpty() ? steps : path + "." + steps);
  }

  /** The first of the paths that holds something other than zero, else the first path. */
  public DocNode first(String... paths) {
    return firstOf(Arrays.stream(paths).map(this::at).toList());
  }

  public static DocNode firstOf(List<DocNode> places) {
    return places.stream().reduce(DocNode::or).orElseThrow();
  }

  /** This place, unless it holds nothing or zero and the other holds more. */
  public DocNode or(DocNode other) {
    return isSet() || !other.isSet() ? this : other;
  }

  private boolean isSet() {
    return exists() && !(json.isNumber() && json.doubleValue() <= 0);
  }

  public boolean exists() {
    return !json.isMissingNode();
  }

  public boolean hasAny(String... paths) {
    return Arrays.stream(paths).anyMatch(steps -> at(steps).exists());
  }

  /** A list's items. A single value counts as a list of one. */
  public List<DocNode> items() {
    if (!json.isArray()) {
      return exists() ? List.of(this) : List.of();
    }
    return IntStream.range(0, json.size())
        .mapToObj(i -> new DocNode(json.get(i), path + "[" + i + "]"))
        .toList();
  }

  /** The first of {@link #items}, or a place that holds nothing. */
  public DocNode firstItem() {
    return json.isArray() ? new DocNode(json.path(0), path + "[0]") : this;
  }

  public @Nullable String text() {
    return json.isValueNode() ? json.asText() : null;
  }

  /** The text, or "" if there is none. */
  public String word() {
    return json.isValueNode() ? json.asText() : "";
  }

  public @Nullable Double number() {
    if (json.isNumber()) {
      return json.doubleValue();
    }
    if (!exists()) {
      return null;
    }
    if (LenientJson.isNumber(word())) {
      return Double.valueOf(word());
    }
    throw new UserError(path + " is not a number");
  }

  /** Tools write 0 or -1 for a setting that is not set. */
  public @Nullable Double positive() {
    Double number = number();
    return number != null && number > 0 ? number : null;
  }

  public @Nullable Long count() {
    Double number = number();
    if (number == null) {
      return null;
    }
    if (number < 0 || number > 1e15) {
      throw new UserError(path + " is not a count");
    }
    return Math.round(number);
  }

  public @Nullable Boolean flag() {
    return exists() ? json.asBoolean() : null;
  }

  public boolean isTrue() {
    return json.asBoolean();
  }

  public Source source() {
    return new Source(Source.Kind.FILE, path);
  }
}
