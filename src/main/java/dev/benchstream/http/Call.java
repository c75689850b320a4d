package dev.benchstream.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.benchstream.access.Grant;
import dev.benchstream.limit.MemoryBudget;
import dev.benchstream.limit.Page;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.text.Times;
import dev.benchstream.schemas.text.UserError;
import dev.benchstream.schemas.text.Word;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.netty.http.server.HttpServerRequest;

/** One request, as a route sees it. A parameter that makes no sense is a {@link UserError}. */
public final class Call {
  private static final int USUAL_LIMIT = 100;
  private static final int MOST_LIMIT = 1000;

  private final HttpServerRequest request;
  private final Map<String, String> pathValues;
  private final Map<String, List<String>> query;
  private final Grant grant;
  private final MemoryBudget memory;

  Call(
      HttpServerRequest request, Map<String, String> pathValues, Grant grant, MemoryBudget memory) {
    this.memory = memory;
    this.request = request;
    this.pathValues = pathValues;
    this.grant = grant;
    try {
      // A semicolon is part of a value, not a separator.
      query = new QueryStringDecoder(request.uri(), UTF_8, true, 1024, true).parameters();
    } catch (IllegalArgumentException e) {
      throw new UserError("the query string is not properly percent-encoded", e);
    }
  }

  MemoryBudget memory() {
    return memory;
  }

  public Grant grant() {
    return grant;
  }

  /** The value of {@code {name}} in the route's path. */
  public String path(String name) {
    return requireNonNull(pathValues.get(name), name);
  }

  public @Nullable String header(String name) {
    return request.requestHeaders().get(name);
  }

  /** A misspelt filter must not pass for one that matched everything. */
  public Call allowing(String... names) {
    for (String name : query.keySet()) {
      if (!List.of(names).contains(name)) {
        throw new UserError(
            "unknown parameter " + Text.quote(name) + "; known here: " + String.join(", ", names));
      }
    }
    return this;
  }

  public @Nullable String query(String name) {
    List<String> values = queries(name);
    if (values.size() > 1) {
      throw new UserError("parameter " + name + " is given more than once");
    }
    return values.isEmpty() ? null : values.get(0);
  }

  public List<String> queries(String name) {
    return query.getOrDefault(name, List.of());
  }

  /** Words that are repeated, or separated by commas. */
  public <E extends Enum<E> & Word> List<E> words(String name, Class<E> type) {
    return queries(name).stream()
        .flatMap(value -> Arrays.stream(value.split(",")))
        .map(
            word ->
                Word.parse(type, word)
                    .orElseThrow(
                        () ->
                            new UserError(
                                name
                                    + " must be one of "
                                    + Arrays.stream(type.getEnumConstants())
                                        .map(constant -> constant.word())
                                        .collect(Collectors.joining(", ")))))
        .distinct()
        .toList();
  }

  public @Nullable Instant time(String name) {
    String text = query(name);
    return text == null ? null : Times.parse(name, text);
  }

  public Page.Request page() {
    String limit = Objects.requireNonNullElse(query("limit"), Integer.toString(USUAL_LIMIT));
    if (!limit.matches("[1-9]\\d{0,3}") || Integer.parseInt(limit) > MOST_LIMIT) {
      throw new UserError("limit must be from 1 to " + MOST_LIMIT);
    }
    return new Page.Request(Integer.parseInt(limit), query("cursor"));
  }

  /**
   * The body as it arrives, with back-pressure; it fails with 413 past the limit, and 408 if too
   * slow.
   */
  public Flux<byte[]> body(long mostBytes) {
    HttpError tooLarge =
        new HttpError(413, "the body is larger than the limit of " + mostBytes + " bytes");
    String declared = header("Content-Length");
    if (declared != null && (declared.length() > 18 || Long.parseLong(declared) > mostBytes)) {
      return Flux.error(tooLarge);
    }
    AtomicLong seen = new AtomicLong();
    return request
        .receive()
        .asByteArray()
        .transform(SlowBodies::limited)
        .handle(
            (chunk, sink) -> {
              if (seen.addAndGet(chunk.length) > mostBytes) {
                sink.error(tooLarge);
              } else {
                sink.next(chunk);
              }
            });
  }

  /** Ends the connection at once, without waiting for the reader to take what is queued. */
  public void hangUp() {
    request.withConnection(connection -> connection.channel().close().addListener(closed -> {}));
  }

  /** Absent is false, and the bare name true. */
  public boolean flag(String name) {
    String value = Objects.requireNonNullElse(query(name), "false");
    if (!value.matches("true|false|")) {
      throw new UserError(name + " must be true or false");
    }
    return !value.equals("false");
  }
}
