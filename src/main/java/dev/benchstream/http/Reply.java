package dev.benchstream.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.benchstream.limit.Page;
import dev.benchstream.schemas.text.Json;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;

/** What a route answers. */
public record Reply(int status, Map<String, String> headers, Body body) {
  private static final String CONTENT_TYPE = "Content-Type";

  /** Whole, or sent as it comes. */
  public sealed interface Body {}

  /** A body of known length. */
  @SuppressWarnings("ArrayRecordComponent") // Passed along, never compared.
  public record Whole(byte[] bytes) implements Body {}

  /** A body whose chunks are flushed one by one. */
  public record Streamed(Flux<byte[]> chunks) implements Body {}

  public static Reply of(String contentType, byte[] bytes) {
    return new Reply(200, Map.of(CONTENT_TYPE, contentType), new Whole(bytes));
  }

  public static Reply streamed(String contentType, Flux<byte[]> chunks) {
    return new Reply(200, Map.of(CONTENT_TYPE, contentType), new Streamed(chunks));
  }

  public static Reply json(Object document) {
    return of("application/json", (Json.write(document) + "\n").getBytes(UTF_8));
  }

  /** {@code {"name": [...], "next": cursor or null}}. */
  public static Reply page(String name, Page<?> page) {
    return page(name, page, null);
  }

  /** {@code total} counts the whole list; null if that was not asked for. */
  public static Reply page(String name, Page<?> page, @Nullable Long total) {
    Map<String, @Nullable Object> document = new HashMap<>();
    if (total != null) {
      document.put("total", total);
    }

    document.put(name, page.items());
    document.put("next", page.next());
    return json(document);
  }

  public static Reply error(int status, String message) {
    return json(Map.of("error", message)).withStatus(status);
  }

  public Reply withStatus(int replacement) {
    return new Reply(replacement, headers, body);
  }

  public Reply withHeader(String name, String value) {
    Map<String, String> all = new HashMap<>(headers);
    all.put(name, value);
    return new Reply(status, all, body);
  }
}
