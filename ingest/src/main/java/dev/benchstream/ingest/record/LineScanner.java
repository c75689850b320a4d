package dev.benchstream.ingest.record;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.benchstream.ingest.record.PlainJson.Unusual;
import dev.benchstream.schemas.Metric;
import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The fast path for the lines that aiperf writes for successes. It gives up on anything else, and a
 * property test holds what it does read equal to {@link LineParser}. On the way it proves whether a
 * line can be sent as it is.
 */
final class LineScanner {
  private static final WordTable<MetadataField> FIELDS = new WordTable<>(MetadataField.BY_KEY);
  private static final WordTable<Metric> METRICS = new WordTable<>(LineParser.METRICS);
  private static final WordTable<String> UNITS =
      new WordTable<>(
          Stream.of(
                  "ms ns sec tokens tokens/sec tokens/sec/user requests count ratio KB %"
                      .split(" "))
              .collect(Collectors.toMap(unit -> unit, unit -> unit)));
  private static final byte[] METADATA = ascii("\"metadata\":");
  private static final byte[] METRICS_KEY = ascii("\"metrics\":");
  private static final byte[] ERROR = ascii("\"error\":");
  private static final byte[] VALUE = ascii("\"value\":");
  private static final byte[] UNIT = ascii("\"unit\":");
  private static final byte[] NULL = ascii("null");
  private static final byte[] TRUE = ascii("true");
  private static final byte[] FALSE = ascii("false");

  private final PlainJson json;
  private final boolean decodeGaps;
  private float[] gaps = new float[256];
  private boolean allowed;

  /** The bytes must hold a line end after every line that is scanned. */
  LineScanner(byte[] bytes, boolean decodeGaps) {
    json = new PlainJson(bytes);
    this.decodeGaps = decodeGaps;
  }

  private static byte[] ascii(String text) {
    return text.getBytes(UTF_8);
  }

  /** The line that starts here, or null if it is not plain. */
  @Nullable RecordLine scan(int from) {
    json.moveTo(from);
    allowed = true;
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
        require(takeKey(ERROR) && json.take(NULL));
      }
    } while (json.more('}'));
    json.take('\r');
    require(
        json.peek() == '\n'
            && hasMetrics
            && (line.id != null || line.start != RecordLine.NO_STAMP));
    return line;
  }

  private boolean takeKey(byte[] key) {
    if (!json.take(key)) {
      return false;
    }
    json.take(' ');
    return true;
  }

  private void metadata(RecordLine line) throws Unusual {
    json.expect('{');
    do {
      json.key();
      MetadataField field = json.textIn(FIELDS);
      allowed &= field != null;
      if (!json.take(NULL)) {
        metadataValue(line, field == null ? MetadataField.HARMLESS : field);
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
      json.key();
      allowed &= json.textIsName();
      measurement(line, json.textIn(METRICS));
    } while (json.more('}'));
  }

  private void measurement(RecordLine line, @Nullable Metric metric) throws Unusual {
    json.expect('{');
    boolean valueFirst = json.peek() == '"' && takeKey(VALUE);
    if (!valueFirst) {
      unit(metric);
      require(json.more('}') && takeKey(VALUE));
    }
    value(line, metric);
    if (valueFirst) {
      require(json.more('}'));
      unit(metric);
    }
    json.expect('}');
  }

  private void unit(@Nullable Metric metric) throws Unusual {
    require(takeKey(UNIT));
    json.text();
    String unit = json.textIn(UNITS);
    allowed &= unit != null;
    require(metric == null || metric.unit().equals(unit));
  }

  private void value(RecordLine line, @Nullable Metric metric) throws Unusual {
    if (metric == Metric.INTER_CHUNK_LATENCY && decodeGaps) {
      line.gaps = gaps();
    } else if (metric == Metric.INTER_CHUNK_LATENCY || (metric == null && json.peek() == '[')) {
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

  private static void require(boolean plain) throws Unusual {
    if (!plain) {
      throw new Unusual();
    }
  }
}
