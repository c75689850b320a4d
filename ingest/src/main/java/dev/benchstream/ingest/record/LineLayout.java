package dev.benchstream.ingest.record;

import dev.benchstream.ingest.record.PlainJson.Unusual;
import dev.benchstream.schemas.metric.Metric;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The text between the values of aiperf's lines. Two thirds of a real line are keys and units, in
 * the same order as on the lines before. So each stretch of them is read once, and from then on
 * compared as a whole. What it has learned changes no result, only the time.
 */
final class LineLayout {
  /** Tools write some dozens. Past this many it starts anew, so that no input makes it grow. */
  private static final int MOST_STRETCHES = 1024;

  /** Each of aiperf's record processors may have its own order of metrics. */
  private static final int MOST_AFTER_ONE_SLOT = 32;

  private static final Literal METADATA = new Literal("\"metadata\":");
  private static final Literal METRICS = new Literal("\"metrics\":");
  private static final Literal ERROR = new Literal("\"error\":");
  private static final Literal VALUE = new Literal("\"value\":");
  private static final Literal UNIT = new Literal("\"unit\":");

  /** The part of a line that a slot is in. */
  enum Section {
    START,
    METADATA,
    METRICS,
    ERROR,
    END
  }

  /** A place for a value, or either end of the line. */
  static final class Slot {
    final Section section;
    final MetadataField field;
    final @Nullable Metric metric;
    private final boolean unitFollows;
    private final List<Stretch> following = new ArrayList<>();

    private Slot(
        Section section, MetadataField field, @Nullable Metric metric, boolean unitFollows) {
      this.section = section;
      this.field = field;
      this.metric = metric;
      this.unitFollows = unitFollows;
    }

    private Slot(Section section) {
      this(section, MetadataField.UNUSED, null, false);
    }
  }

  /** All that stands between two slots. */
  record Stretch(Literal text, Slot next, boolean opensMetrics) {}

  private final Map<String, Slot> slots = new HashMap<>();
  private Slot start = new Slot(Section.START);
  private int stretches;

  /** Where a line begins. */
  Slot start() {
    if (stretches > MOST_STRETCHES) {
      slots.clear();
      start = new Slot(Section.START);
      stretches = 0;
    }
    return start;
  }

  /** Takes what follows a slot's value. */
  Stretch take(Slot slot, PlainJson json) throws Unusual {
    for (int i = 0; i < slot.following.size(); i++) {
      Stretch known = slot.following.get(i);
      if (json.take(known.text)) {
        return known;
      }
    }
    return learn(slot, json);
  }

  private Stretch learn(Slot slot, PlainJson json) throws Unusual {
    Reader reader = new Reader(json);
    int from = json.position();
    Slot next = reader.after(slot);
    Stretch stretch = new Stretch(json.since(from), next, reader.opensMetrics);
    if (++stretches <= MOST_STRETCHES && slot.following.size() < MOST_AFTER_ONE_SLOT) {
      slot.following.add(stretch);
    }
    return stretch;
  }

  private Slot remembered(String name, Slot slot) {
    return stretches < MOST_STRETCHES ? slots.computeIfAbsent(name, unused -> slot) : slot;
  }

  /** Reads one stretch by JSON's grammar. */
  private final class Reader {
    private final PlainJson json;

    boolean opensMetrics;

    Reader(PlainJson json) {
      this.json = json;
    }

    Slot after(Slot slot) throws Unusual {
      return switch (slot.section) {
        case START -> {
          json.expect('{');
          yield section();
        }
        case METADATA -> json.more('}') ? metadata() : afterSection();
        case METRICS -> {
          if (slot.unitFollows) {
            Unusual.unless(json.more('}'));
            unit(slot.metric);
          }
          json.expect('}');
          yield json.more('}') ? measurement() : afterSection();
        }
        case ERROR, END -> afterSection();
      };
    }

    private Slot afterSection() throws Unusual {
      return json.more('}') ? section() : new Slot(Section.END);
    }

    private Slot section() throws Unusual {
      if (json.take(ERROR)) {
        return new Slot(Section.ERROR);
      }
      boolean metadata = json.take(METADATA);
      Unusual.unless(metadata || json.take(METRICS));
      json.take(' ');
      json.expect('{');
      if (metadata) {
        return metadata();
      }
      // An empty one has no slot, so repeating it would make a stretch of any length.
      Unusual.unless(!opensMetrics);
      opensMetrics = true;
      return json.take('}') ? afterSection() : measurement();
    }

    private Slot metadata() throws Unusual {
      String key = json.key();
      MetadataField field = MetadataField.BY_KEY.getOrDefault(key, MetadataField.UNUSED);
      return remembered("metadata." + key, new Slot(Section.METADATA, field, null, false));
    }

    private Slot measurement() throws Unusual {
      String tag = json.key();
      Metric metric = LineParser.METRICS.get(tag);
      json.take(' ');
      json.expect('{');
      boolean unitFollows = json.take(VALUE);
      if (!unitFollows) {
        unit(metric);
        Unusual.unless(json.more('}') && json.take(VALUE));
      }
      return remembered(
          (unitFollows ? "value." : "unit.") + tag,
          new Slot(Section.METRICS, MetadataField.UNUSED, metric, unitFollows));
    }

    private void unit(@Nullable Metric metric) throws Unusual {
      Unusual.unless(json.take(UNIT));
      json.take(' ');
      json.text();
      Unusual.unless(metric == null || metric.unit().equals(json.textValue()));
    }
  }
}
