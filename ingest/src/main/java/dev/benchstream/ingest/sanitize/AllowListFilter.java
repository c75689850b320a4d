package dev.benchstream.ingest.sanitize;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.benchstream.ingest.json.LenientJson;
import dev.benchstream.ingest.sanitize.AllowList.Branch;
import dev.benchstream.ingest.sanitize.AllowList.Kind;
import dev.benchstream.ingest.sanitize.AllowList.Scope;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.text.UserError;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One pass of a document through an {@link AllowList}. */
final class AllowListFilter {
  private static final int MAX_VALUES = 200_000;
  private static final int MAX_TEXT = 2048;
  private static final int MAX_TOTAL_TEXT = 4 << 20;
  private static final Pattern NAME = Pattern.compile("[a-z0-9_]{1,64}");
  private static final Pattern IDENTIFIER = Pattern.compile("[A-Za-z][\\w.-]{0,63}");
  private static final Pattern PAIR =
      Pattern.compile("\\b(\\w{1,64})[\"']? ?[=:] ?[\"']?([\\w.]{1,32})");

  // Text that is nothing but pairs. Words of a prompt must not be taken for names.
  private static final Pattern ONLY_PAIRS =
      Pattern.compile("[a-z]\\w{0,63}[=:][^,\\s]++(?:, ?[a-z]\\w{0,63}=[^,\\s]++){0,63}");
  private static final Branch NO_RULES = new Branch();

  // A path, a URL or a hub's id, also as Python prints a list of them. Prose may be a prompt.
  private static final Pattern DATA_NAME =
      Pattern.compile("[\\w~:@%+-]*+[./][\\w~:@%+./-]++(\\?\\S*)?");

  // Stands for text where a number belongs: the fault is reported, and the text is not passed on.
  private static final JsonNode NOT_A_NUMBER = TextNode.valueOf("?");

  private final JsonParser parser;
  private int values;
  private int characters;
  private boolean quotesFigures;

  AllowListFilter(JsonParser parser) {
    this.parser = parser;
  }

  ObjectNode object(Branch branch, @Nullable Scope scope, Consumer<String> keys)
      throws IOException {
    ObjectNode kept = JsonNodeFactory.instance.objectNode();
    ObjectNode gathered = kept.objectNode();
    AllowList.Loose loose = branch.loose;
    for (String name = LenientJson.nextField(parser);
        name != null;
        name = LenientJson.nextField(parser)) {
      keys.accept(name);
      if (loose != null) {
        gather(branch, loose, name, gathered);
      }
      field(branch, scope, name, kept);
    }
    if (loose != null) {
      gathered.removeIf(value -> quotesFigures && value.isNumber());
      if (!gathered.isEmpty()) {
        kept.set(loose.key(), gathered.setAll(objectAt(kept, loose.key())));
      }
    }
    return kept;
  }

  private void gather(Branch top, AllowList.Loose loose, String name, ObjectNode gathered)
      throws IOException {
    boolean text = parser.hasToken(JsonToken.VALUE_STRING);
    quotesFigures |= text && name.equals(loose.figure());
    Scope unlisted = requireNonNull(requireNonNull(top.children.get(loose.key())).scope);
    if ((text || parser.currentToken().isBoolean())
        && !top.children.containsKey(name)
        && unlisted.enter(name) != null) {
      put(gathered, settingName(name), unlisted(parser.getText()));
    }
  }

  private static ObjectNode objectAt(ObjectNode parent, String key) {
    return parent.get(key) instanceof ObjectNode child ? child : parent.objectNode();
  }

  void field(Branch branch, @Nullable Scope scope, String name, ObjectNode kept)
      throws IOException {
    Branch named = branch.children.get(name);
    Branch any =
        branch.kinds.contains(Kind.NESTED_NUMBERS) ? branch : branch.children.get(Branch.ANY);
    Scope inner = scope == null ? null : scope.enter(name);
    Branch rule = named != null ? named : any != null && isName(name, any) ? any : null;
    JsonNode value = rule != null ? value(rule, inner) : inner != null ? unlisted(inner) : null;
    if (value == null) {
      parser.skipChildren();
    } else if (named != null || !value.isArray() || !value.isEmpty()) {
      kept.set(rule != null ? name : settingName(name), counted(value));
    }
  }

  // A key may be the user's own text, such as a host or a path.
  private static String settingName(String key) {
    return IDENTIFIER.matcher(key).matches() ? key : "key_" + Redaction.of(key).substring(1);
  }

  private @Nullable JsonNode unlisted(Scope scope) throws IOException {
    if (!parser.currentToken().isStructStart()) {
      return unlisted(parser.getText());
    }
    if (scope.listed().hasAnyBelow(scope.path())) {
      return value(NO_RULES, scope);
    }
    String digest = Redaction.ofStructure(parser);
    return digest.equals(Redaction.EMPTY_LIST) ? null : TextNode.valueOf(digest);
  }

  private static @Nullable JsonNode unlisted(String text) {
    if (text.isBlank() || text.equals("null")) {
      return null;
    }
    JsonNode plain = number(text.strip());
    return plain == null || plain.isTextual() ? TextNode.valueOf(Redaction.of(text)) : plain;
  }

  // A wildcard for text is for our own labels, whose names are checked where they are read.
  private static boolean isName(String name, Branch any) {
    return any.kinds.contains(Kind.TEXT) || NAME.matcher(name).matches();
  }

  private @Nullable JsonNode value(Branch branch, @Nullable Scope outer) throws IOException {
    Scope scope = branch.scope != null ? branch.scope : outer;
    if (branch.kinds.contains(Kind.KEY) || branch.kinds.contains(Kind.PRESENCE)) {
      return (isPresent() || branch.kinds.contains(Kind.KEY)) ? BooleanNode.TRUE : null;
    }
    if (branch.kinds.contains(Kind.UNKEYED)) {
      return unkeyed(branch);
    }
    if (parser.hasToken(JsonToken.START_OBJECT)) {
      ObjectNode kept = object(branch, scope, key -> {});
      return kept.isEmpty() ? null : kept;
    }
    if (branch.kinds.contains(Kind.PAIRS)) {
      return pairs(branch, scope);
    }
    if (parser.hasToken(JsonToken.START_ARRAY)) {
      ArrayNode kept = JsonNodeFactory.instance.arrayNode();
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        JsonNode item = value(branch, scope);
        if (item != null) {
          kept.add(counted(item));
        }
      }
      return kept;
    }
    if (branch.kinds.isEmpty()) {
      return scope == null || branch.scope != null ? null : unlisted(parser.getText());
    }
    return parser.hasToken(JsonToken.VALUE_NULL) ? null : scalar(branch.kinds);
  }

  private @Nullable JsonNode unkeyed(Branch branch) throws IOException {
    if (!parser.currentToken().isStructStart()) {
      return null;
    }
    ArrayNode kept = JsonNodeFactory.instance.arrayNode();
    while (!parser.nextToken().isStructEnd()) {
      if (parser.hasToken(JsonToken.START_OBJECT)) {
        kept.add(counted(object(branch, null, key -> {})));
      } else {
        parser.skipChildren();
      }
    }
    return kept;
  }

  private boolean isPresent() throws IOException {
    if (!parser.currentToken().isStructStart()) {
      String text = parser.getText();
      return !(LenientJson.meansUnknown(text) || Set.of("false", "0", "0.0").contains(text));
    }
    // An empty object turns something on with its defaults.
    boolean present = parser.hasToken(JsonToken.START_OBJECT);
    while (!parser.nextToken().isStructEnd()) {
      present = true;
      parser.skipChildren();
    }
    return present;
  }

  private @Nullable JsonNode scalar(Set<Kind> kinds) throws IOException {
    if (parser.currentToken().isNumeric()) {
      double value = parser.getDoubleValue();
      return Double.isInfinite(value) && kinds.contains(Kind.NAME)
          ? TextNode.valueOf("inf")
          : number(value);
    }
    String text = parser.getText().strip();
    if (parser.hasToken(JsonToken.VALUE_STRING) && kinds.contains(Kind.FILE_NAME)) {
      return fileName(text);
    }
    if (kinds.contains(Kind.DIGEST)) {
      return text.isEmpty() ? null : TextNode.valueOf(Redaction.of(text));
    }
    if (parser.hasToken(JsonToken.VALUE_STRING) && kinds.contains(Kind.TEXT)) {
      return text(parser.getText());
    }
    if (kinds.contains(Kind.NAME) && !LenientJson.isNumber(text)) {
      return IDENTIFIER.matcher(text).matches() ? text(text) : null;
    }
    return number(text);
  }

  private @Nullable JsonNode fileName(String text) {
    String path = text.split("[?#]", 2)[0];
    return text(
        path.substring(
            Math.max(path.lastIndexOf('@'), Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')))
                + 1));
  }

  private @Nullable JsonNode text(String text) {
    characters += text.length();
    if (text.length() > MAX_TEXT || characters > MAX_TOTAL_TEXT) {
      throw new UserError(
          "the text of "
              + Text.quote(String.valueOf(parser.getParsingContext().pathAsPointer()))
              + " is over the limit of "
              + MAX_TEXT
              + " characters, or of 4 MiB in all");
    }
    return text.isBlank() ? null : TextNode.valueOf(text);
  }

  private static @Nullable JsonNode number(String text) {
    if (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")) {
      return BooleanNode.valueOf(Boolean.parseBoolean(text));
    }
    if (!LenientJson.isNumber(text)) {
      return LenientJson.meansUnknown(text) ? null : NOT_A_NUMBER;
    }
    return number(Double.parseDouble(text));
  }

  private static @Nullable JsonNode number(double value) {
    if (!Double.isFinite(value)) {
      return null;
    }
    return value == Math.rint(value) && Math.abs(value) < 1e15
        ? LongNode.valueOf((long) value)
        : DoubleNode.valueOf(value);
  }

  private @Nullable JsonNode pairs(Branch branch, @Nullable Scope scope) throws IOException {
    ObjectNode kept = JsonNodeFactory.instance.objectNode();
    collectPairs(branch, scope, kept);
    return kept.isEmpty() ? null : kept;
  }

  private void collectPairs(Branch branch, @Nullable Scope scope, ObjectNode kept)
      throws IOException {
    if (parser.hasToken(JsonToken.START_OBJECT)) {
      kept.setAll(object(branch, scope, key -> {}));
    } else if (parser.hasToken(JsonToken.START_ARRAY)) {
      String name = null;
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        if (name != null) {
          field(branch, scope, name, kept);
          name = null;
        } else if (parser.hasToken(JsonToken.VALUE_STRING)
            && NAME.matcher(parser.getText()).matches()) {
          name = parser.getText();
        } else {
          collectPairs(branch, scope, kept);
        }
      }
    } else if (branch.children.containsKey("path") && !dataNames(parser.getText()).isEmpty()) {
      for (String name : dataNames(parser.getText())) {
        JsonNode file = fileName(name);
        if (file != null) {
          kept.withArrayProperty("path").add(counted(file));
        }
      }
    } else {
      if (scope != null && ONLY_PAIRS.matcher(parser.getText()).matches()) {
        for (String pair : parser.getText().split(", ?")) {
          String[] sides = pair.split("[=:]", 2);
          if (!branch.children.containsKey(sides[0]) && scope.enter(sides[0]) != null) {
            put(kept, sides[0], unlisted(sides[1]));
          }
        }
      }
      for (Matcher pair = PAIR.matcher(parser.getText()); pair.find(); ) {
        if (branch.children.containsKey(pair.group(1))) {
          put(kept, pair.group(1), number(pair.group(2)));
        }
      }
    }
  }

  private static List<String> dataNames(String text) {
    List<String> names = List.of(text.replaceAll("PosixPath|[\\[\\]()'\"]", "").split(", "));
    return names.stream().allMatch(name -> DATA_NAME.matcher(name).matches()) ? names : List.of();
  }

  private void put(ObjectNode object, String name, @Nullable JsonNode value) {
    if (value != null) {
      object.set(name, counted(value));
    }
  }

  private JsonNode counted(JsonNode value) {
    if (++values > MAX_VALUES) {
      throw new UserError("the summary is over the limit of " + MAX_VALUES + " values");
    }
    return value;
  }
}
