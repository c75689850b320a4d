package dev.benchstream.ingest.sanitize;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.benchstream.ingest.json.LenientJson;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a JSON document that may leave the machine. Everything else is skipped unread, but
 * for the {@link #unlisted} settings.
 *
 * <p>Rules name dotted paths, several at once with spaces between them. A rule also applies to each
 * item of a list, and {@code *} stands for any lower-case name.
 */
public final class AllowList {
  /** What may stand at a path. */
  enum Kind {
    NUMBER,
    TEXT,
    NAME,
    FILE_NAME,
    DIGEST,
    PRESENCE,
    KEY,
    PAIRS,
    UNKEYED,
    NESTED_NUMBERS
  }

  /** A place among a tool's settings, by its path within them. */
  record Scope(ListedPaths listed, String path) {
    /** Null for a listed setting, of which only the rules for it let anything pass. */
    @Nullable Scope enter(String name) {
      String child = ListedPaths.below(path, name);
      return listed.contains(child) ? null : new Scope(listed, child);
    }
  }

  /** See {@link #loose}. */
  record Loose(String key, String figure) {}

  /** A step of a path, with what is allowed at it and below it. */
  static final class Branch {
    static final String ANY = "*";
    final Set<Kind> kinds = EnumSet.noneOf(Kind.class);
    final Map<String, Branch> children = new HashMap<>();
    @Nullable Scope scope;
    @Nullable Loose loose;

    private Branch child(String name) {
      Branch child = children.get(name);
      if (child == null) {
        child = new Branch();
        Branch any = children.get(ANY);
        if (any != null) {
          child.include(any);
        }
        children.put(name, child);
      }
      return child;
    }

    private void include(Branch other) {
      kinds.addAll(other.kinds);
      scope = other.scope == null ? scope : other.scope;
      loose = other.loose == null ? loose : other.loose;
      other.children.forEach((name, branch) -> child(name).include(branch));
      Branch any = other.children.get(ANY);
      if (any != null) {
        children.values().forEach(child -> child.include(any));
      }
    }
  }

  private final Branch root = new Branch();

  /** Numbers and booleans. Those in quotes lose them. */
  public AllowList numbers(String parents, String names) {
    return allow(Kind.NUMBER, parents, names);
  }

  /** Short text, such as a model's name. */
  public AllowList text(String parents, String names) {
    return allow(Kind.TEXT, parents, names);
  }

  /** Identifiers, such as a phase's kind or an exception's type. Other text is left out. */
  public AllowList names(String parents, String names) {
    return allow(Kind.NAME, parents, names);
  }

  /** A path or URL, of which only the file's name is kept. */
  public AllowList fileNames(String parents, String names) {
    return allow(Kind.FILE_NAME, parents, names);
  }

  /** Text such as a prompt, replaced by a hash that shows only whether it changed. */
  public AllowList digests(String parents, String names) {
    return allow(Kind.DIGEST, parents, names);
  }

  /** Any value, replaced by {@code true} unless it is blank, zero, false or an empty list. */
  public AllowList presence(String parents, String names) {
    return allow(Kind.PRESENCE, parents, names);
  }

  /** Any value at all, replaced by {@code true}. */
  public AllowList keys(String parents, String names) {
    return allow(Kind.KEY, parents, names);
  }

  /** Numbers, at any depth. */
  public AllowList nestedNumbers(String parents, String names) {
    return allow(Kind.NESTED_NUMBERS, parents, names);
  }

  /**
   * Numbers in an object, a list of pairs or {@code name=value} text, all of which become an
   * object. Where {@code path} is allowed too, text that names a file or a data set becomes that.
   */
  public AllowList pairs(String parents, String names) {
    return allow(Kind.PAIRS, "", parents).numbers(parents, names);
  }

  /** An object whose keys must not be kept, such as hosts. It becomes the list of its values. */
  public AllowList unkeyed(String parents, String names) {
    return allow(Kind.UNKEYED, parents, names);
  }

  /**
   * The settings below these places that are not listed: numbers and booleans as they are, and all
   * else as a digest.
   *
   * @param path what the list calls the places; "" for its root
   */
  public AllowList unlisted(String places, String path, ListedPaths listed) {
    for (String place : places.split(" ")) {
      Branch branch = root;
      for (String step : place.split("\\.")) {
        branch = branch.child(step);
      }
      branch.scope = new Scope(listed, path);
    }
    return this;
  }

  /** For a document that holds nothing but settings. */
  public AllowList unlisted(ListedPaths listed) {
    root.scope = new Scope(listed, "");
    return this;
  }

  /**
   * For a document that mixes settings and results at its top level. No result is text or a
   * boolean, so those that no rule names are gathered below {@code key}, as {@link #unlisted} ones.
   *
   * @param figure a result; if even that is in quotes, quotes do not show a number to be a setting
   */
  public AllowList loose(String key, String figure, ListedPaths listed) {
    root.loose = new Loose(key, figure);
    return unlisted(key, "", listed);
  }

  public AllowList include(AllowList other) {
    root.include(other.root);
    return this;
  }

  private AllowList allow(Kind kind, String parents, String names) {
    Branch rules = new Branch();
    for (String parent : parents.split(" ")) {
      for (String name : names.split(" ")) {
        Branch branch = rules;
        for (String step : (parent.isEmpty() ? name : parent + "." + name).split("\\.")) {
          branch = branch.child(step);
        }
        branch.kinds.add(kind);
      }
    }
    root.include(rules);
    return this;
  }

  /** What is allowed of the object that the parser is on, which is read to its end. */
  public ObjectNode filter(JsonParser parser) throws IOException {
    return filter(parser, key -> {});
  }

  /** Also tells of each key at the top level, allowed or not. */
  public ObjectNode filter(JsonParser parser, Consumer<String> topKeys) throws IOException {
    LenientJson.require(parser, JsonToken.START_OBJECT, "the value");
    return new AllowListFilter(parser).object(root, root.scope, topKeys);
  }

  /** Adds what is allowed of the one field whose value the parser is on. */
  public void filterField(String name, JsonParser parser, ObjectNode kept) throws IOException {
    new AllowListFilter(parser).field(root, root.scope, name, kept);
  }

  public ObjectNode filter(JsonNode object) {
    try (JsonParser parser = object.traverse()) {
      parser.nextToken();
      return filter(parser);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
