package dev.benchstream.ingest.record;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.benchstream.ingest.json.LenientJson;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.text.UserError;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/**
 * The fields of a plain event, as {@code event.schema.json} describes them. They are checked only
 * once the line has turned out to be one.
 */
final class PlainEvent {
  private static final String ID = "id";
  private static final String START = "start_ns";
  private static final String LATENCY = "request_latency_ms";
  private static final String FIRST_TOKEN = "time_to_first_token_ms";
  private static final String GAPS = "inter_chunk_latency_ms";
  private static final Set<String> SCALARS =
      Set.of(
          ID,
          START,
          LATENCY,
          FIRST_TOKEN,
          "input_tokens",
          "output_tokens",
          "cached_input_tokens",
          "conversation",
          "turn",
          "warmup",
          "cancelled");

  /**
   * 1973. Seconds, milliseconds, microseconds and a clock that starts at boot all stay below it.
   */
  private static final long EARLIEST = 100_000_000_000_000_000L;

  private static final double LONGEST_MILLIS = 1e9;

  /** A line that is meant as an event. The message names the field, and quotes no value. */
  static final class Invalid extends UserError {
    private static final long serialVersionUID = 1;

    Invalid(String reason) {
      super(reason);
    }
  }

  private final Map<String, String> values = new HashMap<>();
  private final DoubleStream.Builder gaps = DoubleStream.builder();
  private @Nullable String misshapen;
  private boolean hasOtherFields;

  /** Takes the value that the parser is on. */
  void read(String key, JsonParser parser) throws IOException {
    if (parser.hasToken(JsonToken.VALUE_NULL)) {
      return;
    }
    if (key.equals(GAPS)) {
      readGaps(parser);
    } else if (SCALARS.contains(key)) {
      values.put(key, parser.getText());
      misshapen =
          parser.currentToken().isStructStart() ? key + " is not a single value" : misshapen;
    } else {
      hasOtherFields = true;
    }
    parser.skipChildren();
  }

  private void readGaps(JsonParser parser) throws IOException {
    boolean sound = parser.hasToken(JsonToken.START_ARRAY);
    for (int count = 1;
        (sound || count > 1) && parser.nextToken() != JsonToken.END_ARRAY;
        count++) {
      double gap = parser.currentToken().isNumeric() ? parser.getDoubleValue() : Double.NaN;
      sound &= gap >= 0 && gap <= LONGEST_MILLIS && count <= LineParser.MAX_GAPS;
      if (sound) {
        gaps.add(gap);
      }
      parser.skipChildren();
    }
    misshapen =
        sound
            ? misshapen
            : GAPS + " is not a list of up to " + LineParser.MAX_GAPS + " times in ms";
  }

  /** A tool's summary may have an id too, among fields that no event has. */
  boolean isMeant() {
    return values.containsKey(START)
        || values.containsKey(LATENCY)
        || values.containsKey(FIRST_TOKEN)
        || (!values.isEmpty() && !hasOtherFields);
  }

  /** {@code error} is null for a success. */
  RecordLine toLine(@Nullable String error) {
    if (misshapen != null) {
      throw new Invalid(misshapen);
    }
    for (String key : List.of(ID, START, LATENCY)) {
      if (values.getOrDefault(key, "").isEmpty()) {
        throw new Invalid("the event has no " + key);
      }
    }
    RecordLine line = new RecordLine();
    line.plain = true;
    line.id = LineParser.identifier(values.getOrDefault(ID, ""));
    line.conversation = LineParser.identifier(values.getOrDefault("conversation", ""));
    double turn = count("turn");
    line.turn = Double.isNaN(turn) ? 0 : (int) turn;
    line.warmup = flag("warmup");
    line.cancelled = flag("cancelled");
    line.error = line.cancelled && error == null ? ErrorNames.of("", "") : error;
    long start = start();
    double latency = number(LATENCY, LONGEST_MILLIS);
    double firstToken = number(FIRST_TOKEN, LONGEST_MILLIS);
    if (firstToken > latency) {
      throw new Invalid(FIRST_TOKEN + " is more than " + LATENCY);
    }
    double tokens = count("output_tokens");
    double perToken = tokens > 1 ? (latency - firstToken) / (tokens - 1) : Double.NaN;
    double[] chunks = gaps.build().toArray();
    return line.span(start, Math.min(LineParser.MAX_STAMP, start + Math.round(latency * 1e6)))
        .set(Metric.REQUEST_LATENCY, latency)
        .set(Metric.TIME_TO_FIRST_TOKEN, firstToken)
        .set(Metric.TIME_TO_SECOND_TOKEN, chunks.length == 0 ? Double.NaN : chunks[0])
        .set(Metric.INTER_TOKEN_LATENCY, perToken)
        .set(Metric.OUTPUT_TOKEN_THROUGHPUT_PER_USER, 1000 / perToken)
        .set(Metric.INPUT_SEQUENCE_LENGTH, count("input_tokens"))
        .set(Metric.OUTPUT_SEQUENCE_LENGTH, tokens)
        .set(Metric.USAGE_PROMPT_CACHE_READ_TOKENS, count("cached_input_tokens"))
        .gaps(chunks);
  }

  private long start() {
    String text = values.getOrDefault(START, "");
    if (number(START, LineParser.MAX_STAMP) < EARLIEST) {
      throw new Invalid(START + " is too small for nanoseconds since 1970");
    }
    return Math.min(LineParser.MAX_STAMP, new BigDecimal(text).longValue());
  }

  /** NaN when it is absent. */
  private double number(String key, double most) {
    String text = values.get(key);
    if (text == null) {
      return Double.NaN;
    }
    double number = LenientJson.isNumber(text) ? Double.parseDouble(text) : -1;
    if (number < 0 || number > most) {
      throw new Invalid(key + " is not a number from 0 to " + Text.number(most));
    }
    return number;
  }

  private double count(String key) {
    double count = number(key, Integer.MAX_VALUE);
    if (count > Math.floor(count)) {
      throw new Invalid(key + " is not a whole number");
    }
    return count;
  }

  private boolean flag(String key) {
    String text = values.getOrDefault(key, "false");
    if (!text.equals("true") && !text.equals("false")) {
      throw new Invalid(key + " is not true or false");
    }
    return text.equals("true");
  }
}
