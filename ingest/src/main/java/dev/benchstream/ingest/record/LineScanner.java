package dev.benchstream.ingest.record;

import dev.benchstream.ingest.record.PlainJson.Unusual;
import dev.benchstream.schemas.metric.Metric;
import java.util.Arrays;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The fast path for the lines that aiperf writes. It gives up on anything else, and a property test
 * holds what it does read equal to {@link LineParser}. On the way it proves whether a line can be
 * sent as it is.
 */
final class LineScanner {
  private static final Set<String> UNITS =
      Set.of("ms ns sec tokens tokens/sec tokens/sec/user requests count ratio KB %".split(" "));
  private static final Literal METADATA = new Literal("\"metadata\":");
  private static final Literal METRICS_KEY = new Literal("\"metrics\":");
  private static final Literal ERROR = new Literal("\"error\":");
  private static final Literal VALUE = new Literal("\"value\":");
  private static final Literal UNIT = new Literal("\"unit\":");

  private static final Literal NULL = new Literal("null");
  private static final Literal TRUE = new Literal("true");
  private static final Literal FALSE = new Literal("false");

  /** A key of {@code metadata}; {@code listed} if it is on the allow-list. */
  private record Metadata(MetadataField field, boolean listed) {}

  /** A key of {@code metrics}, and what last stood before and after its value. */
  private static final class Measurement {
    final @Nullable Metric metric;
    final boolean named;
    @Nullable Literal before;
    @Nullable Literal after;
    boolean valueFirst;
    boolean unitListed;

    Measurement(@Nullable Metric metric, boolean named) {
      this.metric = metric;
      this.named = named;
    }
  }

  private final PlainJson json;
  private final KeySequence<Metadata> metadataKeys;
  private final KeySequence<Measurement> metricKeys;
  private final boolean decodeGaps;
  private float[] gaps = new float[256];
  private boolean allowed;
  private boolean complete;

  /** The bytes must hold a line end after every line that is scanned. */
  LineScanner(byte[] bytes, boolean decodeGaps) {
    json = new PlainJson(bytes);
    this.decodeGaps = decodeGaps;
    metadataKeys =
        new KeySequence<>(
            json,
            key ->
                new Metadata(
                    MetadataField.BY_KEY.getOrDefault(key, MetadataField.HARMLESS),
                    MetadataField.BY_KEY.containsKey(key)));
    metricKeys =
        new KeySequence<>(
            json, key -> new Measurement(LineParser.METRICS.get(key), json.textIsName()));
  }

  /** The line that starts here, or null if it is not plain. */
  @Nullable RecordLine scan(int from) {
    json.moveTo(from);
    allowed = true;
    complete = true;
    try {
      return record();
    } catch (Unusual e) {
      return null;
    }
  }

  /** Where the line end of the scanned line is. */
  int end() {
    return json.position();
  }

  /** Whether the scanned line holds nothing but allow-listed keys, numbers and identifiers. */
  boolean allowed() {
    return allowed;
  }

  /** Whether the record has all that is kept of the scanned line, so it can be written anew. */
  boolean complete() {
    return complete;
  }

  private RecordLine record() throws Unusual {
    RecordLine line = new RecordLine();
    boolean hasMetrics = false;
    json.expect('{');
    do {
      if (takeKey(METADATA)) {
        metadata(line);
      } else if (takeKey(METRICS_KEY)) {
        metrics(line);
        hasMetrics = true;
      } else {
        require(takeKey(ERROR));
        if (!json.take(NULL)) {
          error(line);
        }
      }
    } while (json.more('}'));
    json.take('\r');
    require(
        json.peek() == '\n'
            && hasMetrics
            && (line.id != null || line.start != RecordLine.NO_STAMP));
    return line;
  }

  private boolean takeKey(Literal key) {
    if (!json.take(key)) {
      return false;
    }
    json.take(' ');
    return true;
  }

  private void metadata(RecordLine line) throws Unusual {
    json.expect('{');
    do {
      Metadata key = metadataKeys.next();
      allowed &= key.listed;
      if (!json.take(NULL)) {
        metadataValue(line, key.field);
      }
    } while (json.more('}'));
  }

  private void metadataValue(RecordLine line, MetadataField field) throws Unusual {
    switch (field) {
      case REQUEST_ID -> line.id = identifier();
      case CONVERSATION -> line.conversation = identifier();
      case TURN -> line.turn = (int) json.whole(Integer.MAX_VALUE);
      case START -> line.start = json.whole(LineParser.MAX_STAMP);
      case END -> line.end = json.whole(LineParser.MAX_STAMP);
      case PHASE -> line.warmup |= identifier().equalsIgnoreCase("warmup");
      case CANCELLED -> line.cancelled |= flag();
      case EMPTY -> line.empty |= flag();
      case HARMLESS -> skipScalar();
      case FORMER_START -> throw new Unusual();
    }
  }

  private String identifier() throws Unusual {
    json.text();
    require(json.textIsIdentifier());
    return json.textValue();
  }

  private boolean flag() throws Unusual {
    if (json.take(FALSE)) {
      return false;
    }
    require(json.take(TRUE));
    return true;
  }

  private void skipScalar() throws Unusual {
    if (json.peek() == '"') {
      json.text();
      allowed &= json.textIsIdentifier();
    } else if (!json.take(FALSE) && !json.take(TRUE)) {
      json.skipNumber();
    }
  }

  private void metrics(RecordLine line) throws Unusual {
    json.expect('{');
    if (json.take('}')) {
      return;
    }
    do {
      measurement(line, metricKeys.next());
    } while (json.more('}'));
  }

  private void measurement(RecordLine line, Measurement key) throws Unusual {
    if (key.before == null || !json.take(key.before)) {
      learnBefore(key);
    }
    json.take(' ');
    value(line, key.metric);
    if (key.after == null || !json.take(key.after)) {
      learnAfter(key);
    }
    allowed &= key.named && key.unitListed;
  }

  private void learnBefore(Measurement key) throws Unusual {
    key.before = null;
    key.after = null;
    int from = json.position();
    json.expect('{');
    key.valueFirst = json.take(VALUE);
    if (!key.valueFirst) {
      unit(key);
      require(json.more('}') && json.take(VALUE));
    }
    key.before = json.since(from);
  }

  private void learnAfter(Measurement key) throws Unusual {
    key.after = null;
    int from = json.position();
    if (key.valueFirst) {
      require(json.more('}'));
      unit(key);
    }
    json.expect('}');
    key.after = json.since(from);
  }

  private void unit(Measurement key) throws Unusual {
    require(takeKey(UNIT));
    json.text();
    String unit = json.textValue();
    require(key.metric == null || key.metric.unit().equals(unit));
    key.unitListed = UNITS.contains(unit);
  }

  private void value(RecordLine line, @Nullable Metric metric) throws Unusual {
    if (metric == Metric.INTER_CHUNK_LATENCY && decodeGaps) {
      line.gaps = gaps();
    } else if (metric == Metric.INTER_CHUNK_LATENCY || (metric == null && json.peek() == '[')) {
      complete &= metric == null;
      skipList();
    } else if (metric == null) {
      json.skipNumber();
    } else {
      line.set(metric, json.doubleValue());
    }
  }

  private float[] gaps() throws Unusual {
    json.expect('[');
    int count = 0;
    if (!json.take(']')) {
      do {
        if (count == gaps.length) {
          require(count <= LineParser.MAX_GAPS);
          gaps = Arrays.copyOf(gaps, 2 * count);
        }
        gaps[count++] = json.floatValue();
      } while (json.more(']'));
    }
    return Arrays.copyOf(gaps, count);
  }

  private void skipList() throws Unusual {
    json.expect('[');
    if (!json.take(']')) {
      do {
        json.skipNumber();
      } while (json.more(']'));
    }
  }

  /** Nothing of it is sent but the code and the type: a message may quote a prompt. */
  private void error(RecordLine line) throws Unusual {
    allowed = false;
    String code = "";
    String type = "";
    json.expect('{');
    do {
      json.key();
      json.take(' ');
      String key = json.textValue();
      if (key.equals("code")) {
        code = json.take(NULL) ? "null" : Long.toString(json.whole(Integer.MAX_VALUE));
      } else if (key.equals("type")) {
        json.text();
        type = json.textValue();
      } else {
        skipTexts();
      }
    } while (json.more('}'));
    line.error = ErrorNames.of(code, type);
    line.cancelled |= ErrorNames.isIntended(code, type);
  }

  /** Null, a string, or a list of strings. */
  private void skipTexts() throws Unusual {
    if (json.take('[')) {
      do {
        json.skipText();
      } while (json.more(']'));
    } else if (!json.take(NULL)) {
      json.skipText();
    }
  }

  private static void require(boolean plain) throws Unusual {
    if (!plain) {
      throw new Unusual();
    }
  }
}
