package dev.benchstream.ingest.normalize;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.benchstream.ingest.raw.Envelope;
import dev.benchstream.ingest.raw.RequestPacker;
import dev.benchstream.ingest.raw.RunContext;
import dev.benchstream.ingest.read.ToolDocument;
import dev.benchstream.schemas.avro.AvroEvents;
import dev.benchstream.schemas.event.Normalized;
import dev.benchstream.schemas.event.RawRecord;
import dev.benchstream.schemas.event.RawRequests;
import dev.benchstream.schemas.event.Rejection;
import dev.benchstream.schemas.event.RunEvent;
import dev.benchstream.schemas.run.Ids;
import dev.benchstream.schemas.text.Faults;
import dev.benchstream.schemas.text.UserError;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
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

  private static final byte[] MARKED = ("{\"" + Envelope.MARK + "\"").getBytes(UTF_8);

  private final RawRecord record;
  private final String place;
  private final Consumer<Normalized> out;
  private @Nullable String runId;
  private @Nullable RunContext headers;

  private Normalizer(RawRecord record, String place, Consumer<Normalized> out) {
    this.record = record;
    this.place = place;
    this.out = out;
  }

  /** {@code place} names the record in rejections, as in {@code benchstream.raw-3@120}. */
  public static List<Normalized> normalize(RawRecord record, String place) {
    List<Normalized> results = new ArrayList<>();
    normalize(record, place, results::add);
    return results;
  }

  /** Hands each result over as it is made, so that a large record is never held in parsed form. */
  public static void normalize(RawRecord record, String place, Consumer<Normalized> out) {
    Normalizer normalizer = new Normalizer(record, place, out);
    try {
      normalizer.read();

    } catch (UserError e) {
      normalizer.reject(null, Faults.describe(e));
    } catch (RuntimeException e) {
      // One record must never block its partition, even through a fault of ours. The message might
      // quote it.
      normalizer.reject(null, "could not be read: " + e.getClass().getName());
    }
  }

  /**
   * Applies {@code work}, such as a call of {@link #normalize}, on all cores. Results keep their
   * order, and only a few items for each core are held at a time.
   */
  public static <T, R> Flux<R> spread(Flux<T> items, Function<T, R> work) {
    return items.flatMapSequential(
        item -> Mono.fromSupplier(() -> work.apply(item)).subscribeOn(Schedulers.parallel()),
        Math.min(2 * Schedulers.DEFAULT_POOL_SIZE, 6),
        1);
  }

  private void read() {
    headers = Headers.context(record.headers());
    String id = identify();
    runId = id;
    byte[] sent = checked(record.value());
    if (RequestPacker.isPacked(sent)) {
      RawRequests packed = RequestPacker.unpack(sent);
      describe(id, packed.plainEvents());
      out.accept(new RunEvent.Requests(id, packed.requests(), List.of()));
      return;
    }
    byte[] value = AvroEvents.isAvro(sent) ? AvroEvents.toJsonLines(sent, MAX_VALUE_BYTES) : sent;
    boolean marked =
        value.length >= MARKED.length
            && Arrays.equals(value, 0, MARKED.length, MARKED, 0, MARKED.length);
    if (marked || !readLines(id, value)) {
      out.accept(event(id, Envelope.read(value, headers).orElseGet(() -> ofDocument(value)), true));
    }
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
    if (value[0] == 0) {
      throw new UserError(
          "the value is framed for a schema registry, or binary, but this topic takes plain JSON, or events in Avro's single-object encoding");
    }
    return value;
  }

  /** False if the value is no request lines, and may be a document. */
  private boolean readLines(String id, byte[] value) {
    RequestLines lines = new RequestLines(value, Headers.firstIndex(record.headers()), place);
    if (!lines.areRequests()) {
      if (lines.isOneBadLine()) {
        // It is rejected as a document, but its sender may have counted it as a line of its run.
        out.accept(new RunEvent.Requests(id, List.of(), List.of(lines.idOfOnlyLine())));
      }
      return false;
    }
    describe(id, lines.arePlainEvents());
    lines.read(id, out, this::reject);
    return true;
  }

  /** Says what the headers of some requests know of their run. */
  private void describe(String id, boolean plainEvents) {
    if (headers != null) {
      RunContext context = plainEvents ? headers.ofPlainEvents() : headers;
      out.accept(
          event(
              id, new Envelope(Envelope.Kind.START, context, null, null, null, List.of()), false));
    }
  }

  /** The tool's own summary, which ends the run; or its settings, which start it. */
  private Envelope ofDocument(byte[] value) {
    ToolDocument document = ToolDocument.read(value);
    return document.account().summary() == null
        ? new Envelope(Envelope.Kind.START, requireHeaders(), document, null, null, List.of())
        : new Envelope(Envelope.Kind.FINISH, requireHeaders(), null, document, null, List.of());
  }

  /** {@code sent} is false for an envelope that stands for a record's headers. */
  private RunEvent event(String id, Envelope envelope, boolean sent) {
    Describer describer = new Describer(envelope, record.sent());
    if (envelope.kind() == Envelope.Kind.START) {
      return new RunEvent.Started(id, describer.description(), sent);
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

  private void reject(@Nullable Long line, String reason) {
    out.accept(
        new Rejection(place, line, reason, runId, headers == null ? null : headers.cluster()));
  }
}
