package dev.benchstream.ingest.identity;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.ingest.json.DocNode;
import dev.benchstream.ingest.sanitize.AllowList;
import dev.benchstream.schemas.run.Source;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One row of the {@link SettingsTable}: a part of a label's value.
 *
 * @param paths where the tool's versions keep it; the first that holds something counts
 * @param defaults values that are as good as none
 * @param off values that turn the whole label off
 * @param ifAbsent what the tool uses once another part has turned the label on
 */
record SettingPart(
    String name,
    Kind kind,
    List<String> paths,
    Set<String> defaults,
    Set<String> off,
    @Nullable String ifAbsent) {
  private static final String OFF = "off at ";
  private static final String IF_ABSENT = " if absent";
  private static final String ZERO_COUNTS = "0 counts";

  /** What shapes a distribution besides its mean and deviation. */
  private static final List<String> SHAPES =
      List.of("type", "min", "max", "median", "p50", "p99", "skew");

  /** inference-perf writes these into every distribution. */
  private static final Set<String> PLAIN_SHAPES =
      Set.of("type normal", "min 10", "max 1024", "skew 0");

  enum Kind {
    NUMBER,
    /** One of inference-perf's: a number, a distribution or an expression. */
    LENGTH,
    FLAG,
    NAME,
    TEXT,
    /** Text that counts only when there are several values. */
    LIST,
    FILE,
    DIGEST
  }

  record Value(String text, Source source) {}

  static SettingPart parse(String name, String kind, String paths, String clauses) {
    Set<String> defaults = new HashSet<>(Set.of("0"));
    Set<String> off = new HashSet<>();
    String ifAbsent = null;
    for (String clause : clauses.split("; ")) {
      if (clause.startsWith(OFF)) {
        off.addAll(List.of(clause.substring(OFF.length()).split(", ")));
      } else if (clause.equals(ZERO_COUNTS)) {
        defaults.remove("0");
      } else if (clause.endsWith(IF_ABSENT)) {
        ifAbsent = clause.replace(IF_ABSENT, "");
      } else {
        defaults.addAll(List.of(clause.split(", ")));
      }
    }
    return new SettingPart(
        name,
        Kind.valueOf(kind.toUpperCase(Locale.ROOT)),
        paths.isEmpty() ? List.of() : List.of(paths.split(" ")),
        defaults,
        off,
        ifAbsent);
  }

  void allow(AllowList allowed, UnaryOperator<String> places) {
    for (String path : paths) {
      String at = places.apply(path);
      switch (kind) {
        case NUMBER -> allowed.nestedNumbers("", at);
        case LENGTH -> allowed.nestedNumbers("", at).digests("", at).names(at, "type");
        case FLAG -> allowed.presence("", at);
        case NAME -> allowed.names("", at);
        case TEXT, LIST -> allowed.text("", at);
        case FILE -> allowed.fileNames("", at);
        case DIGEST -> allowed.digests("", at);
      }
    }
  }

  boolean isDefault(String text) {
    return defaults.contains(text);
  }

  String show(String text) {
    return name.isEmpty() ? text : name + "=" + text;
  }

  Optional<Value> in(DocNode config) {
    for (String path : paths) {
      List<DocNode> places = List.of(config);
      for (String step : path.split("\\.")) {
        places = places.stream().flatMap(place -> place.at(step).items().stream()).toList();
      }
      List<String> values =
          places.stream().map(place -> text(place.json())).filter(text -> !text.isEmpty()).toList();
      boolean several = values.stream().distinct().count() > 1;
      if (several || (!values.isEmpty() && kind != Kind.LIST)) {
        return Optional.of(
            new Value(several ? String.join(";", values) : values.get(0), places.get(0).source()));
      }
    }
    return Optional.empty();
  }

  /**
   * The same for 512, {"value": 512} and {"mean": 512, "stddev": 0}; empty for what is no value.
   */
  private String text(JsonNode value) {
    if (value.isContainerNode()) {
      return kind == Kind.NUMBER || kind == Kind.LENGTH ? distribution(value) : "";
    }
    String text = value.asText();
    // Older publishers send "true" in place of some values, and "?" stands for text that was held
    // back.
    return kind != Kind.FLAG && (value.isBoolean() || text.equals("true") || text.equals("?"))
        ? ""
        : text;
  }

  private String distribution(JsonNode value) {
    JsonNode mean = value.has("mean") ? value.path("mean") : value.path("value");
    if (!mean.isNumber()) {
      Stream<JsonNode> members =
          value.isArray()
              ? value.valueStream()
              : value.propertyStream().sorted(Map.Entry.comparingByKey()).map(Map.Entry::getValue);
      return members
          .map(this::text)
          .filter(text -> !text.isEmpty())
          .collect(Collectors.joining("/"));
    }
    JsonNode deviation = value.has("stddev") ? value.path("stddev") : value.path("std_dev");
    boolean varies = mean.asDouble() > 0 && deviation.asDouble() > 0;
    return mean.asText() + (varies ? "~" + deviation.asText() : "") + shape(value, mean, varies);
  }

  private String shape(JsonNode value, JsonNode mean, boolean varies) {
    boolean fixed =
        !varies
            && Set.of("", "?", "normal", "fixed").contains(value.path("type").asText())
            && Stream.of("median", "p50", "p99").noneMatch(value::has)
            && value.path("min").asDouble(0) <= mean.asDouble()
            && value.path("max").asDouble(Double.MAX_VALUE) >= mean.asDouble();
    String shape =
        SHAPES.stream()
            .filter(key -> value.has(key) && !value.path(key).asText().equals("?"))
            .map(key -> key + " " + value.path(key).asText())
            .filter(each -> kind != Kind.LENGTH || !PLAIN_SHAPES.contains(each))
            .collect(Collectors.joining(", "));
    return fixed || shape.isEmpty() ? "" : "(" + shape + ")";
  }
}
