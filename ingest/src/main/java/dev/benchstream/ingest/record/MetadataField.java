package dev.benchstream.ingest.record;

import java.util.HashMap;
import java.util.Map;

/** What a key of a record's {@code metadata} means. */
enum MetadataField {
  REQUEST_ID("x_request_id"),
  CONVERSATION("conversation_id"),
  TURN("turn_index"),
  START("request_start_ns"),
  /** The only stamp in builds of early October 2025. */
  FORMER_START("timestamp_ns"),
  END("request_end_ns"),
  PHASE("benchmark_phase credit_phase phase_kind"),
  CANCELLED("was_cancelled"),
  /** Our own, for a reply without content in a perf_analyzer export. */
  EMPTY("was_empty"),
  /** Any other key. */
  UNUSED("");

  static final Map<String, MetadataField> BY_KEY = byKey();

  private final String keys;

  MetadataField(String keys) {
    this.keys = keys;
  }

  private static Map<String, MetadataField> byKey() {
    Map<String, MetadataField> all = new HashMap<>();
    for (MetadataField field : values()) {
      for (String key : field.keys.split(" ")) {
        all.put(key, field);
      }
    }
    return Map.copyOf(all);
  }
}
