package dev.benchstream.ingest.read.inferenceperf;

import dev.benchstream.ingest.json.DocNode;
import dev.benchstream.schemas.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * inference-perf's setting for the input or the output length: a number, an expression, or a
 * distribution, of which it saves every field whether or not that applies.
 */
final class InferencePerfLength {
  private static final double DEFAULT_MIN = 10;
  private static final double DEFAULT_MAX = 1024;

  private final String side;
  private final DocNode length;
  private final boolean drawn;
  private final String type;
  private final double min;
  private final double max;

  /** {@code drawn} is false for a data set, which only picks its samples by the bounds. */
  InferencePerfLength(String side, DocNode data, boolean drawn) {
    this.side = side;
    this.drawn = drawn;
    length = data.at(side + "_distribution");
    type = length.at("type").json().asText("normal");
    min = Objects.requireNonNullElse(length.at("min").number(), DEFAULT_MIN);
    max = Objects.requireNonNullElse(length.at("max").number(), DEFAULT_MAX);
  }

  /** Null where the setting does not give it. */
  @Nullable Double mean() {
    if (!drawn || length.json().isTextual()) {
      return null;
    }
    if (type.equals("uniform")) {
      return (min + max) / 2;
    }
    return (length.json().isObject() ? length.at("mean") : length).positive();
  }

  Stream<String> spread() {
    if (!length.json().isObject()) {
      return length.exists() && mean() == null
          ? Stream.of(side + " " + length.word())
          : Stream.empty();
    }
    String bounds = Text.exact(min) + " to " + Text.exact(max);
    if (!drawn || type.equals("uniform")) {
      return Stream.of(side + (drawn ? " uniform " : " ") + bounds);
    }
    List<String> parts = new ArrayList<>();
    if (!type.equals("normal") && !type.equals("fixed")) {
      parts.add(type);
    }
    if (!type.equals("fixed") && length.at("std_dev").positive() != null) {
      parts.add("stddev " + length.at("std_dev").word());
    }
    if (type.equals("skew_normal")) {
      parts.add("skew " + length.at("skew").word());
    }
    double mean = Objects.requireNonNullElse(mean(), min);
    boolean clamped = !parts.isEmpty() || mean < min || mean > max;
    if (clamped && (min != DEFAULT_MIN || max != DEFAULT_MAX)) {
      parts.add(bounds);
    }
    return parts.stream().map(part -> side + " " + part);
  }
}
