package dev.benchstream.ingest.read.console;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a log shows of one start of a benchmark, before its result block. */
final class Launch {
  static final String TRACEBACK = "Traceback (most recent call last)";

  private static final Map<String, String> KEYS =
      Map.of(
          "Traffic request rate", "request_rate",
          "Maximum request concurrency", "max_concurrency",
          "Burstiness factor", "burstiness",
          "first model id", "model");
  private static final Pattern SETTING =
      Pattern.compile(
          "(Traffic request rate|Maximum request concurrency|Burstiness factor"
              + "|first model id): (?!None)([\\w/][\\w./:@-]*)");

  private static final int BYTES_PER_VALUE = 100;

  private final String line;
  private final ObjectNode settings;
  private final ObjectNode printed;
  private boolean raised;

  private Launch(String line, ObjectNode settings) {
    this.line = line;
    this.settings = settings;
    printed = settings.deepCopy();
  }

  static Launch unseen() {
    return new Launch("", JsonNodeFactory.instance.objectNode());
  }

  static Launch at(String line) {
    return new Launch(line, Arguments.read(line));
  }

  /** For a block that follows with no arguments of its own, and so has another load. */
  Launch next() {
    return new Launch(
        "", settings.deepCopy().remove(List.of("request_rate", "max_concurrency", "num_prompts")));
  }

  void accept(String later) {
    raised |= later.contains(TRACEBACK);
    Matcher setting = SETTING.matcher(later);
    if (setting.find()) {
      settings.put(KEYS.get(setting.group(1)), setting.group(2));
    }
  }

  /** Offline benchmarks print arguments too, but no rate, and never a block. */
  boolean promisesBlock() {
    return line.contains("request_rate=") || line.contains("max_concurrency=");
  }

  /** SGLang prints its arguments twice, and a logger may repeat any line. */
  boolean isRepeatedBy(Launch other) {
    return !raised && (printed.equals(other.printed) || (isDraft() && !other.isDraft()));
  }

  private boolean isDraft() {
    return line.contains("benchmark_args=" + Arguments.SIGN);
  }

  boolean hasRaised() {
    return raised;
  }

  /** Roughly what a copy of its settings takes. */
  long heapBytes() {
    return heapBytes(settings);
  }

  private static long heapBytes(JsonNode value) {
    return BYTES_PER_VALUE
        + value.asText().length()
        + value.propertyStream().mapToLong(field -> field.getKey().length()).sum()
        + value.valueStream().mapToLong(Launch::heapBytes).sum();
  }

  String line() {
    return line;
  }

  ObjectNode settings() {
    return settings.deepCopy();
  }
}
