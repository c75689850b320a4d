package dev.benchstream.ingest.record;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.benchstream.ingest.json.LenientJson;
import dev.benchstream.schemas.event.ChunkGaps;
import dev.benchstream.schemas.event.Request;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.text.Text;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** All that is kept of one per-request line. It has no room for a prompt or an error's message. */
public final class RecordLine {
  /** The tool of a run of plain events whose generator gave no name. */
  public static final String UNNAMED_TOOL = "events";

  static final long NO_STAMP = -1;
  private static final int METRIC_COUNT = Metric.values().length;
  private static final float[] NO_GAPS = {};

  @Nullable String id;
  @Nullable String conversation;
  int turn;
  long start = NO_STAMP;
  long end = NO_STAMP;
  boolean warmup;
  boolean cancelled;
  boolean empty;
  boolean plain;
  @Nullable String error;
  float[] gaps = NO_GAPS;
  private final double[] values = new double[METRIC_COUNT];

  RecordLine() {
    Arrays.fill(values, Double.NaN);
  }

  @SuppressWarnings("EnumOrdinal") // An EnumMap without the boxing; never stored.
  private static int slot(Metric metric) {
    return metric.ordinal();
  }

  /** A line for another tool's request; the id must be made of letters, digits and dashes. */
  public static RecordLine withId(String id) {
    RecordLine line = new RecordLine();
    line.id = id;
    return line;
  }

  /** Reads epoch nanoseconds, or throws {@link UserError} naming the field. */
  public static long stamp(String field, String nanos) {
    return LineParser.whole(field, nanos, LineParser.MAX_STAMP);
  }

  public static boolean isStamp(long nanos) {
    return nanos >= 0 && nanos <= LineParser.MAX_STAMP;
  }

  public RecordLine span(long startNanos, long endNanos) {
    start = startNanos;
    end = endNanos;
    return this;
  }

  /** A value that is not finite stays unknown. */
  public RecordLine set(Metric metric, double value) {
    values[slot(metric)] = Double.isFinite(value) ? value + 0.0 : Double.NaN;
    return this;
  }

  public RecordLine gaps(double[] millis) {
    float[] finite = new float[millis.length];
    int count = 0;
    for (double gap : millis) {
      if (Float.isFinite((float) gap)) {
        finite[count++] = (float) gap + 0f;
      }
    }
    gaps = Arrays.copyOf(finite, count);
    return this;
  }

  public RecordLine outcome(Request.Outcome outcome) {
    cancelled = outcome == Request.Outcome.CANCELLED;
    empty = outcome == Request.Outcome.EMPTY;
    error = outcome == Request.Outcome.FAILED || cancelled ? ErrorNames.of("", "") : null;
    return this;
  }

  private Request.Outcome outcome() {
    if (cancelled && (error != null || Double.isNaN(latency()))) {
      return Request.Outcome.CANCELLED;
    }
    return error != null
        ? Request.Outcome.FAILED
        : empty ? Request.Outcome.EMPTY : Request.Outcome.OK;
  }

  /** Milliseconds; NaN when unknown. */
  public double latency() {
    return values[slot(Metric.REQUEST_LATENCY)];
  }

  public boolean isWarmup() {
    return warmup;
  }

  /** Whether it was read from a plain event, whose run has no summary to wait for. */
  public boolean isPlainEvent() {
    return plain;
  }

  public boolean succeeded() {
    return outcome() == Request.Outcome.OK;
  }

  public Optional<Instant> sentAt() {
    return start == NO_STAMP ? Optional.empty() : Optional.of(Instant.ofEpochSecond(0, start));
  }

  /** Tells this request from those of every other run. A run's id is made from it. */
  public String identity() {
    // The id alone will not do: it may be missing, or come from a seeded generator.
    return id + "@" + (start == NO_STAMP ? Text.exact(latency()) : start / 1_000_000_000);
  }

  boolean isRequest() {
    return id != null || start != NO_STAMP || !Double.isNaN(latency());
  }

  Request toRequest(long requestId) {
    Request.Outcome outcome = outcome();
    boolean ok = outcome == Request.Outcome.OK;
    return new Request(
        requestId,
        start == NO_STAMP ? null : start,
        start == NO_STAMP ? null : endOrEstimate(),
        outcome,
        warmup,
        conversation == null ? null : Hashes.of(Hashes.of(conversation) + turn),
        turn,
        outcome == Request.Outcome.FAILED ? error : null,
        measured(Metric.REQUEST_LATENCY, ok),
        measured(Metric.TIME_TO_FIRST_TOKEN, ok),
        measured(Metric.TIME_TO_SECOND_TOKEN, ok),
        measured(Metric.TIME_TO_FIRST_OUTPUT_TOKEN, ok),
        measured(Metric.INTER_TOKEN_LATENCY, ok),
        measured(Metric.OUTPUT_TOKEN_THROUGHPUT_PER_USER, ok),
        measured(Metric.INPUT_SEQUENCE_LENGTH, ok),
        measured(Metric.OUTPUT_SEQUENCE_LENGTH, ok),
        measured(Metric.OUTPUT_TOKEN_COUNT, ok),
        measured(Metric.REASONING_TOKEN_COUNT, ok),
        measured(Metric.USAGE_PROMPT_CACHE_READ_TOKENS, ok),
        measured(Metric.OSL_MISMATCH_DIFF_PCT, ok),
        ok ? new ChunkGaps(gaps) : ChunkGaps.NONE);
  }

  private long endOrEstimate() {
    return end != NO_STAMP ? end : start + (long) Math.min(latency() * 1e6, Long.MAX_VALUE / 4.0);
  }

  /** Only a success has measurements. */
  private @Nullable Double measured(Metric metric, boolean succeeded) {
    double value = values[slot(metric)];
    return succeeded && !Double.isNaN(value) ? value : null;
  }

  /** The line in aiperf's layout, with its line end. */
  public byte[] toJson() {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (JsonGenerator out = LenientJson.FACTORY.createGenerator(bytes)) {
      out.writeStartObject();
      writeMetadata(out);
      writeMetrics(out);
      if (error != null) {
        out.writeObjectFieldStart("error");
        if (Character.isDigit(error.charAt(0))) {
          out.writeNumberField("code", Integer.parseInt(error));
        } else {
          out.writeStringField("type", error);
        }
        out.writeEndObject();
      }
      out.writeEndObject();
      out.writeRaw('\n');
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  private void writeMetadata(JsonGenerator out) throws IOException {
    out.writeObjectFieldStart("metadata");
    out.writeStringField("x_request_id", id);
    out.writeStringField("conversation_id", conversation);
    out.writeNumberField("turn_index", turn);
    if (start != NO_STAMP) {
      out.writeNumberField("request_start_ns", start);
    }
    if (end != NO_STAMP) {
      out.writeNumberField("request_end_ns", end);
    }
    out.writeStringField("benchmark_phase", warmup ? "warmup" : "profiling");
    out.writeBooleanField("was_cancelled", cancelled);
    if (empty) {
      out.writeBooleanField("was_empty", true);
    }
    out.writeEndObject();
  }

  private void writeMetrics(JsonGenerator out) throws IOException {
    out.writeObjectFieldStart("metrics");
    for (Metric metric : Request.METRICS) {
      if (!Double.isNaN(values[slot(metric)])) {
        out.writeObjectFieldStart(metric.word());
        out.writeNumberField("value", values[slot(metric)]);
        out.writeStringField("unit", metric.unit());
        out.writeEndObject();
      }
    }
    if (gaps.length > 0) {
      out.writeObjectFieldStart(Metric.INTER_CHUNK_LATENCY.word());
      out.writeArrayFieldStart("value");
      for (float gap : gaps) {
        out.writeNumber(gap);
      }
      out.writeEndArray();
      out.writeStringField("unit", "ms");
      out.writeEndObject();
    }
    out.writeEndObject();
  }
}
