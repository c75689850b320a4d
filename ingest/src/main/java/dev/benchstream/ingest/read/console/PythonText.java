package dev.benchstream.ingest.read.console;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;

/** Reads values as Python prints them. Numbers, and whatever is no literal, stay text. */
final class PythonText {
  private static final JsonNodeFactory JSON = JsonNodeFactory.instance;
  private static final int MAX_DEPTH = 8;

  private PythonText() {}

  /** The {@code name=value} items that begin at {@code from}, up to their closing bracket. */
  static ObjectNode keywords(String text, int from) {
    return object(split(text, from, ','), '=', 0);
  }

  private static ObjectNode object(List<String> items, char separator, int depth) {
    ObjectNode object = JSON.objectNode();
    for (String item : items) {
      String key = split(item + separator, 0, separator).stream().findFirst().orElse(item);
      if (key.length() < item.length()) {
        object.set(unquoted(key.strip()), value(item.substring(key.length() + 1).strip(), depth));
      }
    }
    return object;
  }

  private static JsonNode value(String text, int depth) {
    String bare = unquoted(text);
    // Some options take JSON, and are printed as the string that they were given.
    if (depth < MAX_DEPTH && bare.startsWith("{") && bare.endsWith("}")) {
      return object(split(bare, 1, ','), ':', depth + 1);
    }
    if (depth < MAX_DEPTH && text.startsWith("[")) {
      ArrayNode list = JSON.arrayNode();
      split(text, 1, ',').stream()
          .filter(item -> !item.isBlank())
          .forEach(item -> list.add(value(item.strip(), depth + 1)));
      return list;
    }
    return switch (text) {
      case "None", "null" -> JSON.nullNode();
      case "True", "true" -> JSON.booleanNode(true);
      case "False", "false" -> JSON.booleanNode(false);
      default -> JSON.textNode(bare);
    };
  }

  private static String unquoted(String value) {
    return value.length() > 1 && (value.startsWith("'") || value.startsWith("\""))
        ? value.substring(1, value.length() - 1)
        : value;
  }

  /** What stands between separators, up to the bracket that closes the one before {@code from}. */
  private static List<String> split(String text, int from, char separator) {
    List<String> items = new ArrayList<>();
    int start = from;
    int depth = 0;
    char quote = 0;
    for (int i = from; i < text.length() && depth >= 0; i++) {
      char next = text.charAt(i);
      if (quote != 0) {
        i += next == '\\' ? 1 : 0;
        quote = next == quote ? 0 : quote;
      } else if (next == '\'' || next == '"') {
        quote = next;
      } else {
        depth += "([{".indexOf(next) >= 0 ? 1 : ")]}".indexOf(next) >= 0 ? -1 : 0;
        if (depth < 0 || (depth == 0 && next == separator)) {
          items.add(text.substring(start, i));
          start = i + 1;
        }
      }
    }
    return items;
  }
}
