package dev.benchstream.ingest.record;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.benchstream.ingest.json.LenientJson;
import dev.benchstream.schemas.event.Request;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.run.Ids;
import dev.benchstream.schemas.text.UserError;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.Map;
import java.util.Set;
import java.util.function.DoubleUnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads any per-request line, aiperf's or a {@link PlainEvent}, with Jackson. It defines what a
 * line means; {@link LineScanner} only gets there faster.
 */
final class LineParser {
  static final int MAX_IDENTIFIER = 128;

  /** The metrics of a line that are kept, by tag. */
  static final Map<String, Metric> METRICS =
      MetricTags.ALL.entrySet().stream()
          .filter(
              tag ->
                  Request.METRICS.contains(tag.getValue())
                      || tag.getValue() == Metric.INTER_CHUNK_LATENCY)
          .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));

  private static final Pattern IDENTIFIER =
      Pattern.compile("[A-Za-z0-9_.:-]{1," + MAX_IDENTIFIER + "}");
  // The year 2200, which leaves room to add a latency.
  static final long MAX_STAMP = 7_258_118_400_000_000_000L;

  // A request must fit in one record of the raw topic.
  static final int MAX_GAPS = 200_000;

  private final JsonParser parser;
  private final RecordLine line = new RecordLine();

  private final PlainEvent event = new PlainEvent();
  private @Nullable String eventError;
  private int gapCount;

  private LineParser(JsonParser parser) {
    this.parser = parser;
  }

  /** Throws {@link UserError} for JSON that is not a record. */
  static RecordLine parse(byte[] bytes, int from, int to) throws IOException {
    try (JsonParser parser = LenientJson.FACTORY.createParser(bytes, from, to - from)) {
      parser.nextToken();
      LenientJson.require(parser, JsonToken.START_OBJECT, "the line");
      RecordLine line = new LineParser(parser).record();
      if (parser.nextToken() != null) {
        throw new UserError("more than one JSON value on the line");
      }
      return line;
    }
  }

  private RecordLine record() throws IOException {
    boolean hasMetadata = false;
    boolean hasMetrics = false;
    for (String key = LenientJson.nextField(parser);
        key != null;
        key = LenientJson.nextField(parser)) {
      switch (key) {
        case "metadata" -> {
          metadata();
          hasMetadata = true;
        }
        case "metrics" -> {
          metrics();
          hasMetrics = true;
        }
        case "error" -> error();
        default -> event.read(key, parser);
      }
    }
    if (!(hasMetadata && hasMetrics) && event.isMeant()) {
      RecordLine plain = event.toLine(eventError);
      plain.cancelled |= line.cancelled;
      return plain;
    }
    if (!hasMetadata || !hasMetrics) {
      throw new UserError(
          "not a request record: it has no " + (hasMetadata ? "metrics" : "metadata"));
    }
    if (!line.isRequest()) {
      throw new UserError(
          "not a request record: it has no x_request_id, request_start_ns or request_latency");
    }
    return line;
  }

  private void metadata() throws IOException {
    LenientJson.require(parser, JsonToken.START_OBJECT, "metadata");
    for (String key = LenientJson.nextField(parser);
        key != null;
        key = LenientJson.nextField(parser)) {
      MetadataField field = MetadataField.BY_KEY.getOrDefault(key, MetadataField.UNUSED);
      if (field == MetadataField.UNUSED || parser.hasToken(JsonToken.VALUE_NULL)) {
        parser.skipChildren();
      } else if (parser.currentToken().isStructStart()) {
        throw new UserError("metadata." + key + " is not a single value");
      } else {
        metadataValue(field, key, parser.getText());
      }
    }
  }

  private void metadataValue(MetadataField field, String key, String text) {
    switch (field) {
      case REQUEST_ID -> line.id = identifier(text);
      case CONVERSATION -> line.conversation = identifier(text);
      case TURN -> line.turn = (int) whole(key, text, Integer.MAX_VALUE);
      case START -> line.start = whole(key, text, MAX_STAMP);
      case FORMER_START ->
          line.start = line.start == RecordLine.NO_STAMP ? whole(key, text, MAX_STAMP) : line.start;
      case END -> line.end = whole(key, text, MAX_STAMP);
      case PHASE -> line.warmup |= text.equalsIgnoreCase("warmup");
      case CANCELLED -> line.cancelled |= Boolean.parseBoolean(text);
      case EMPTY -> line.empty |= Boolean.parseBoolean(text);
      case UNUSED -> {}
    }
  }

  /** An id that is free text might be a prompt, so only its hash is kept. */
  static @Nullable String identifier(String text) {
    if (text.isEmpty()) {
      return null;
    }
    return IDENTIFIER.matcher(text).matches() ? text : Ids.of(text);
  }

  static long whole(String key, String text, long max) {
    if (LenientJson.isNumber(text.strip())) {
      BigDecimal number = new BigDecimal(text.strip());
      if (number.signum() >= 0 && number.compareTo(BigDecimal.valueOf(max)) <= 0) {
        return number.longValue();
      }
    }
    throw new UserError(key + " is not a number from 0 to " + max);
  }

  private void metrics() throws IOException {
    if (parser.hasToken(JsonToken.VALUE_NULL)) {
      return;
    }
    LenientJson.require(parser, JsonToken.START_OBJECT, "metrics");
    for (String tag = LenientJson.nextField(parser);
        tag != null;
        tag = LenientJson.nextField(parser)) {
      Metric metric = METRICS.get(tag);
      if (metric == null || parser.hasToken(JsonToken.VALUE_NULL)) {
        parser.skipChildren();
      } else {
        measurement(metric, "metrics." + tag);
      }
    }
  }

  private void measurement(Metric metric, String name) throws IOException {
    LenientJson.require(parser, JsonToken.START_OBJECT, name);
    DoubleStream.Builder gaps = DoubleStream.builder();
    double value = Double.NaN;
    String unit = "";
    for (String key = LenientJson.nextField(parser);
        key != null;
        key = LenientJson.nextField(parser)) {
      if (key.equals("value") && metric == Metric.INTER_CHUNK_LATENCY) {
        LenientJson.forEachItem(
            parser,
            name,
            () -> {
              if (++gapCount > MAX_GAPS) {
                throw new UserError("the request is over the limit of 200,000 chunks");
              }
              gaps.add(LenientJson.number(parser, name));
            });
      } else if (key.equals("value")) {
        value = LenientJson.number(parser, name);
      } else {
        unit = key.equals("unit") ? parser.getText() : unit;
        parser.skipChildren();
      }
    }
    DoubleUnaryOperator conversion = MetricTags.conversion(metric, unit);
    if (metric == Metric.INTER_CHUNK_LATENCY) {
      line.gaps(gaps.build().map(conversion).toArray());
    } else {
      line.set(metric, conversion.applyAsDouble(value));
    }
  }

  private void error() throws IOException {
    if (!parser.hasToken(JsonToken.START_OBJECT)) {
      if (!Set.of("null", "false", "").contains(parser.getText())) {
        line.error = ErrorNames.of("", "");
        eventError =
            parser.getText().equals("0")
                ? null
                : ErrorNames.of(
                    parser.getText(),
                    parser.hasToken(JsonToken.VALUE_STRING) ? parser.getText() : "");
      }
      parser.skipChildren();
      return;
    }
    String code = "";
    String type = "";
    for (String key = LenientJson.nextField(parser);
        key != null;
        key = LenientJson.nextField(parser)) {
      code = key.equals("code") ? parser.getText() : code;
      type = key.equals("type") ? parser.getText() : type;
      parser.skipChildren();
    }
    line.error = ErrorNames.of(code, type);
    eventError = line.error;
    line.cancelled |= ErrorNames.isIntended(code, type);
  }
}
