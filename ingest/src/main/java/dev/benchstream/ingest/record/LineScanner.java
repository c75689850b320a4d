package dev.benchstream.ingest.record;

import dev.benchstream.ingest.record.LineLayout.Section;
import dev.benchstream.ingest.record.LineLayout.Slot;
import dev.benchstream.ingest.record.LineLayout.Stretch;
import dev.benchstream.ingest.record.PlainJson.Unusual;
import dev.benchstream.schemas.metric.Metric;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The fast path for the lines that aiperf writes. It gives up on anything else, and a property test
 * holds what it does read equal to {@link LineParser}.
 */
final class LineScanner {
  private static final Literal NULL = new Literal("null");
  private static final Literal TRUE = new Literal("true");
  private static final Literal FALSE = new Literal("false");

  private final LineLayout layout;
  private final PlainJson json;
  private float[] gaps = new float[256];

  /** The bytes must hold a line end after every line that is scanned. */
  LineScanner(byte[] bytes, LineLayout layout) {
    this.layout = layout;
    json = new PlainJson(bytes);
  }

  /** The line that starts here, or null if it is not plain. */
  @Nullable RecordLine scan(int from) {
    json.moveTo(from);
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

  private RecordLine record() throws Unusual {
    RecordLine line = new RecordLine();
    boolean hasMetrics = false;
    Slot slot = layout.start();
    while (slot.section != Section.END) {
      Stretch stretch = layout.take(slot, json);
      hasMetrics |= stretch.opensMetrics();
      slot = stretch.next();
      if (slot.section != Section.END) {
        json.take(' ');
        value(line, slot);
      }
    }
    json.take('\r');
    Unusual.unless(
        json.peek() == '\n'
            && hasMetrics
            && (line.id != null || line.start != RecordLine.NO_STAMP));
    return line;
  }

  private void value(RecordLine line, Slot slot) throws Unusual {
    if (slot.section == Section.METRICS) {
      measurement(line, slot.metric);
    } else if (json.peek() == 'n') {
      Unusual.unless(json.take(NULL));
    } else if (slot.section == Section.METADATA) {
      metadata(line, slot.field);
    } else {
      error(line);
    }
  }

  private void metadata(RecordLine line, MetadataField field) throws Unusual {
    switch (field) {
      case REQUEST_ID -> line.id = identifier();
      case CONVERSATION -> line.conversation = identifier();
      case TURN -> line.turn = (int) json.whole(Integer.MAX_VALUE);
      case START -> line.start = json.whole(LineParser.MAX_STAMP);
      case END -> line.end = json.whole(LineParser.MAX_STAMP);
      case PHASE -> line.warmup |= identifier().equalsIgnoreCase("warmup");
      case CANCELLED -> line.cancelled |= flag();
      case EMPTY -> line.empty |= flag();
      case UNUSED -> skipScalar();
      case FORMER_START -> throw new Unusual();
    }
  }

  private String identifier() throws Unusual {
    json.text();
    Unusual.unless(json.textIsIdentifier());
    return json.textValue();
  }

  private boolean flag() throws Unusual {
    if (json.take(FALSE)) {
      return false;
    }
    Unusual.unless(json.take(TRUE));
    return true;
  }

  private void skipScalar() throws Unusual {
    if (json.peek() == '"') {
      json.text();
    } else if (!json.take(FALSE) && !json.take(TRUE)) {
      json.skipNumber();
    }
  }

  private void measurement(RecordLine line, @Nullable Metric metric) throws Unusual {
    if (metric == Metric.INTER_CHUNK_LATENCY) {
      line.gaps = gaps();
    } else if (metric == null && json.peek() == '[') {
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
          Unusual.unless(count < LineParser.MAX_GAPS);
          gaps = Arrays.copyOf(gaps, Math.min(2 * count, LineParser.MAX_GAPS));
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

  /** Nothing of it is kept but the code and the type: a message may quote a prompt. */
  private void error(RecordLine line) throws Unusual {
    String code = "";
    String type = "";
    json.expect('{');
    do {
      String key = json.key();
      json.take(' ');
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
}
