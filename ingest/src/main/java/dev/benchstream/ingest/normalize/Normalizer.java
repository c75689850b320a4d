package dev.benchstream.ingest.normalize;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.benchstream.ingest.format.ToolDocument;
import dev.benchstream.ingest.json.LenientJson;
import dev.benchstream.ingest.raw.Envelope;
import dev.benchstream.ingest.raw.RunContext;
import dev.benchstream.ingest.record.RecordBatch;
import dev.benchstream.schemas.Ids;
import dev.benchstream.schemas.Normalized;
import dev.benchstream.schemas.RawRecord;
import dev.benchstream.schemas.Rejection;
import dev.benchstream.schemas.RunEvent;
import dev.benchstream.schemas.UserError;
import dev.benchstream.schemas.text.Faults;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * The normalize stage: from records of the raw topic to run events. It keeps no state, and bad
 * input never stops it.
 */
public final class Normalizer {
  private static final Pattern OWN_KEY = Pattern.compile("[0-9a-f]{20}");
  private static final int MAX_VALUE_BYTES = 16 << 20;
  private static final int MAX_REJECTIONS = 100;
  private static final byte[] MARKED = ("{\"" + Envelope.MARK + "\"").getBytes(UTF_8);

  private final RawRecord record;
  private final String place;
  private @Nullable String runId;
  private @Nullable RunContext headers;

  private Normalizer(RawRecord record, String place) {
    this.record = record;
    this.place = place;
  }

  /** {@code place} names the record in rejections, as in {@code benchstream.raw-3@120}. */
  public static List<Normalized> normalize(RawRecord record, String place) {
    Normalizer normalizer = new Normalizer(record, place);
    try {
      return normalizer.read();
    } catch (JsonProcessingException e) {
      return List.of(normalizer.rejection(null, LenientJson.cause(e)));
    } catch (UserError e) {
      return List.of(normalizer.rejection(null, Faults.describe(e)));
    } catch (IOException | RuntimeException e) {
      // One record must never block its partition, even through a fault of ours. The message might
      // quote it.
      return List.of(normalizer.rejection(null, "could not be read: " + e.getClass().getName()));
    }
  }

  /**
   * Applies {@code work}, such as a call of {@link #normalize}, on all cores. Results keep their
   * order, and only a few items for each core are held at a time.
   */
  public static <T, R> Flux<R> spread(Flux<T> items, Function<T, R> work) {
    return items.flatMapSequential(
        item -> Mono.fromSupplier(() -> work.apply(item)).subscribeOn(Schedulers.parallel()),
        Math.min(2 * Schedulers.DEFAULT_POOL_SIZE, 12),
        1);
  }

  private List<Normalized> read() throws IOException {
    headers = Headers.context(record.headers());
    String id = identify();
    runId = id;
    byte[] value = checked(record.value());
    boolean marked =
        value.length >= MARKED.length
            && Arrays.equals(value, 0, MARKED.length, MARKED, 0, MARKED.length);
    if (!marked) {
      RecordBatch batch = RecordBatch.read(value, value.length, RecordBatch.Purpose.MEASURE);
      if (!batch.records().isEmpty() || isDamagedRecord(value)) {
        return requests(id, batch);
      }
    }
    return List.of(event(id, envelope(value)));
  }

  private String identify() {
    String key = record.key();
    if (key == null || key.isBlank()) {
      throw new UserError(
          "the record has no key; give all records of a run one that is unique to it");
    }
    return OWN_KEY.matcher(key).matches() ? key : Ids.of(requireHeaders().cluster(), key);
  }

  private RunContext requireHeaders() {
    if (headers == null) {
      throw new UserError("the record has no cluster header");
    }
    return headers;
  }

  private static byte[] checked(byte @Nullable [] value) {
    if (value == null || value.length == 0) {
      throw new UserError("the record has no value");
    }
    if (value.length > MAX_VALUE_BYTES) {
      throw new UserError("the record is over the limit of 16 MiB");
    }
    boolean avro = value.length > 1 && value[0] == (byte) 0xC3 && value[1] == 1;
    if (avro || value[0] == 0) {
      throw new UserError(
          "the value is "
              + (avro ? "Avro" : "framed for a schema registry, or binary")
              + ", but this topic takes plain JSON");
    }
    return value;
  }

  private static boolean isDamagedRecord(byte[] value) {
    String text = new String(value, StandardCharsets.ISO_8859_1);
    return text.contains("\"request_start_ns\"") || text.contains("\"x_request_id\"");
  }

  private List<Normalized> requests(String id, RecordBatch batch) {
    List<Normalized> events = new ArrayList<>();
    if (headers != null) {
      events.add(
          event(id, new Envelope(Envelope.Kind.START, headers, null, null, null, List.of())));
    }
    events.add(
        new RunEvent.Requests(
            id,
            batch.requests(batch.ids(Headers.firstIndex(record.headers()))),
            batch.faults().stream().map(RecordBatch.Fault::hash).toList()));
    batch.faults().stream()
        .limit(MAX_REJECTIONS)
        .forEach(fault -> events.add(rejection((long) fault.line(), fault.reason())));
    return events;
  }

  private Envelope envelope(byte[] value) throws IOException {
    if (isMarked(value)) {
      try (JsonParser parser = LenientJson.FACTORY.createParser(value)) {
        parser.nextToken();
        return Envelope.read(parser, headers);
      }
    }
    // The tool's own summary, which ends the run; or its settings, which start it.
    ToolDocument document = ToolDocument.read(value);
    return document.account().summary() == null
        ? new Envelope(Envelope.Kind.START, requireHeaders(), document, null, null, List.of())
        : new Envelope(Envelope.Kind.FINISH, requireHeaders(), null, document, null, List.of());
  }

  private static boolean isMarked(byte[] value) throws IOException {
    try (JsonParser parser = LenientJson.FACTORY.createParser(value)) {
      return parser.nextToken() == JsonToken.START_OBJECT
          && LenientJson.seek(parser, Envelope.MARK);
    } catch (JsonProcessingException e) {
      return false; // Perhaps a summary in another encoding; else reading it as one names the
      // cause.
    }
  }

  private RunEvent event(String id, Envelope envelope) {
    Describer describer = new Describer(envelope, record.sent());
    if (envelope.kind() == Envelope.Kind.START) {
      return new RunEvent.Started(id, describer.description());
    }
    ToolDocument summary = envelope.summary();
    // Another client's finish may rely on its start record, so only the aggregate stage knows what
    // stays unknown.
    boolean selfContained = headers == null || summary != null;
    return new RunEvent.Finished(
        id,
        describer.description(),
        summary == null ? null : summary.account().summary(),
        envelope.records(),
        selfContained ? describer.findings() : envelope.findings());
  }

  private Rejection rejection(@Nullable Long line, String reason) {
    return new Rejection(place, line, reason, runId, headers == null ? null : headers.cluster());
  }
}
