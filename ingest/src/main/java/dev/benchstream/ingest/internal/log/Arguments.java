package dev.benchstream.ingest.internal.log;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The settings that a serving benchmark prints before it runs: Python's {@code Namespace(a=1)}. */
final class Arguments {
  static final String SIGN = "Namespace(";

  private static final Pattern NAME = Pattern.compile("\\s*(\\w+)=");
  private static final Pattern LOAD =
      Pattern.compile(
          "(Traffic request rate|Maximum request concurrency|Burstiness factor): (inf|[\\d.]+)");
  private static final Map<String, String> LOAD_KEYS =
      Map.of(
          "Traffic request rate", "request_rate",
          "Maximum request concurrency", "max_concurrency",
          "Burstiness factor", "burstiness");

  private final ObjectNode values = JsonNodeFactory.instance.objectNode();

  void accept(String line) {
    int start = line.indexOf(SIGN);
    // A server prints its arguments in the same way.
    if (start >= 0 && line.contains("num_prompts=")) {
      values.removeAll();
      items(line, start + SIGN.length()).forEach(this::put);
    } else {
      Matcher load = LOAD.matcher(line);
      if (load.find()) {
        values.put(LOAD_KEYS.get(load.group(1)), load.group(2));
      }
    }
  }

  /**
   * The settings of the block that begins. One that follows with none of its own has another load.
   */
  ObjectNode take() {
    ObjectNode taken = values.deepCopy();
    values.remove(List.of("request_rate", "max_concurrency", "num_prompts"));
    return taken;
  }

  private void put(String item) {
    Matcher name = NAME.matcher(item);
    String value = name.lookingAt() ? item.substring(name.end()) : "None";
    if (value.startsWith("[")) {
      ArrayNode list = values.putArray(name.group(1));
      items(value, 1).forEach(each -> list.add(unquoted(each.strip())));
    } else if (!value.equals("None")) {
      values.put(name.group(1), unquoted(value));
    }
  }

  private static String unquoted(String value) {
    return value.length() > 1 && (value.startsWith("'") || value.startsWith("\""))
        ? value.substring(1, value.length() - 1)
        : value;
  }

  /** What stands between the commas, up to the bracket that closes the one before {@code from}. */
  private static List<String> items(String text, int from) {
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
        if (depth < 0 || (depth == 0 && next == ',')) {
          items.add(text.substring(start, i));
          start = i + 1;
        }
      }
    }
    return items;
  }
}
