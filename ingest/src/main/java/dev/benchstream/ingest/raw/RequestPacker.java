package dev.benchstream.ingest.raw;

import dev.benchstream.ingest.record.ErrorNames;
import dev.benchstream.ingest.record.RecordLine;
import dev.benchstream.schemas.avro.Codec;
import dev.benchstream.schemas.event.RawRequests;
import dev.benchstream.schemas.event.Request;
import dev.benchstream.schemas.text.Faults;
import dev.benchstream.schemas.text.UserError;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Packs requests into values for the raw topic, and reads those. A request has no room for a prompt
 * or an error's message, so nothing of a line needs an allow-list.
 */
public final class RequestPacker {
  /** What fits in one record at Kafka's default limit, with room for key and headers. */
  public static final int MAX_VALUE_BYTES = 900_000;

  /** The most that a request takes in Avro, apart from its gaps. */
  private static final int REQUEST_BYTES = 240;

  private final List<Request> held = new ArrayList<>();
  private int bytes;
  private boolean plainEvents;

  /** Returns the values that have become full. */
  public List<byte[]> add(List<Request> requests, boolean arePlainEvents) {
    List<byte[]> full = new ArrayList<>();
    for (Request request : requests) {
      int size = REQUEST_BYTES + Float.BYTES * request.interChunkLatency().millis().length;
      if (bytes + size > MAX_VALUE_BYTES) {
        flush().ifPresent(full::add);
      }
      held.add(request);
      bytes += size;
      plainEvents |= arePlainEvents;
    }
    return full;
  }

  /** The value for the requests that are still held, if there are any. */
  public Optional<byte[]> flush() {
    if (held.isEmpty()) {
      return Optional.empty();
    }
    byte[] value = Codec.RAW.encode(new RawRequests(held, plainEvents));
    held.clear();
    bytes = 0;
    plainEvents = false;
    return Optional.of(value);
  }

  /** Whether the value is meant as packed requests. */
  public static boolean isPacked(byte[] value) {
    return Codec.RAW.hasSchemaOf(value);
  }

  /** Anyone may have written it. Throws {@link UserError}, which quotes none of it. */
  public static RawRequests unpack(byte[] value) {
    if (value.length > MAX_VALUE_BYTES) {
      throw new UserError("the packed requests are over the limit of 900 kB");
    }
    RawRequests packed;
    try {
      packed = Codec.RAW.decode(value);
    } catch (Codec.Unreadable e) {
      throw new UserError(Faults.describe(e), e);
    }
    for (int i = 0; i < packed.requests().size(); i++) {
      check(packed.requests().get(i), i + 1);
    }
    return packed;
  }

  // Later stages rely on these, and reading a line ensures them.
  private static void check(Request request, int number) {
    Long start = request.startNanos();
    if ((start == null) != (request.endNanos() == null)
        || (start != null && !RecordLine.isStamp(start))) {
      throw new UserError(
          "request " + number + " needs both of its stamps or neither, from 1970 to 2200");
    }
    if (request.turn() < 0) {
      throw new UserError("request " + number + " has a negative turn");
    }
    String error = request.error();
    if (error != null && !error.equals(ErrorNames.of(error, error))) {
      throw new UserError(
          "the error of request " + number + " is neither a status nor an exception's type");
    }
  }
}
