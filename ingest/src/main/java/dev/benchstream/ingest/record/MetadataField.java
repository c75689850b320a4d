package dev.benchstream.ingest.record;

import java.util.HashMap;
import java.util.Map;

/** What a key of a record's {@code metadata} means. Keys that are not named here are never sent. */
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
  /** Not used, but harmless as long as the value is a number or an identifier. */
  HARMLESS(
      "session_num x_correlation_id credit_issued_ns request_ack_ns worker_id record_processor_id phase_index"
          + " profiling_index phase_name cancellation_time_ns agent_depth parent_correlation_id root_correlation_id"
          + " source_trace_id source_outer_idx source_inner_idx source_kind context_overflow_skip");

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
