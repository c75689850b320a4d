package dev.benchstream.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.schemas.text.Faults;
import dev.benchstream.schemas.text.Json;
import dev.benchstream.schemas.text.UserError;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.ProtocolException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.util.retry.Retry;

/**
 * Calls a server's API. Every failure is a {@link UserError} that names the server and the cause.
 */
public final class ApiClient {
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private static final Duration ANSWER = Duration.ofSeconds(30);

  /** Three of an event stream's heartbeats, and a little more. */
  private static final Duration SILENCE = Duration.ofSeconds(35);

  private static final int RETRIES = 6;
  private static final Duration FIRST_PAUSE = Duration.ofMillis(500);
  private static final Set<Integer> TRY_AGAIN = Set.of(429, 502, 503, 504);

  private final URI server;
  private final @Nullable String token;
  private final HttpClient http;
  private volatile boolean reached;

  /** The server answered, but not with success. */
  public static final class Refused extends UserError {
    private static final long serialVersionUID = 1;
    private final int status;

    Refused(int status, String message) {
      super(message);
      this.status = status;
    }

    public int status() {
      return status;
    }
  }

  public ApiClient(URI server, @Nullable String token, @Nullable SSLContext trust) {
    this.server = server;
    this.token = token;
    HttpClient.Builder builder =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(Duration.ofSeconds(10));
    http = (trust == null ? builder : builder.sslContext(trust)).build();
  }

  public URI server() {
    return server;
  }

  /** A path with a query made of names and values in turn; a null value is left out. */
  public static String path(String path, @Nullable Object... namesAndValues) {
    StringJoiner query = new StringJoiner("&", path + "?", "").setEmptyValue(path);
    for (int i = 0; i < namesAndValues.length; i += 2) {
      Object value = namesAndValues[i + 1];
      for (Object each :
          value instanceof Collection<?> many ? many : Stream.ofNullable(value).toList()) {
        query.add(namesAndValues[i] + "=" + encode(each.toString()));
      }
    }
    return query.toString();
  }

  /** Text as one path segment or query value. */
  public static String encode(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }

  public JsonNode get(String path) {
    return json(request(path).timeout(PATIENCE).build());
  }

  public JsonNode post(String path, Object document) {
    return post(path, document, Map.of());
  }

  public JsonNode post(String path, Object document, Map<String, String> headers) {
    HttpRequest.Builder request =
        posting(
            path, "application/json", HttpRequest.BodyPublishers.ofString(Json.write(document)));
    headers.forEach(request::header);
    return json(request.build());
  }

  public JsonNode post(String path, String contentType, HttpRequest.BodyPublisher body) {
    return json(posting(path, contentType, body).build());
  }

  private HttpRequest.Builder posting(
      String path, String contentType, HttpRequest.BodyPublisher body) {
    return request(path).timeout(PATIENCE).header("Content-Type", contentType).POST(body);
  }

  /** Makes a call that is safe to repeat, for about half a minute if the server is busy or away. */
  public <T> T patiently(Supplier<T> call) {
    return Mono.fromSupplier(call)
        .retryWhen(
            Retry.backoff(RETRIES, FIRST_PAUSE)
                .scheduler(Schedulers.boundedElastic())
                .filter(this::mayPass)
                .onRetryExhaustedThrow((retry, last) -> last.failure()))
        .blockOptional()
        .orElseThrow();
  }

  /** Whether a failed call is worth making again. */
  public boolean mayPass(Throwable fault) {
    if (fault instanceof Refused refusal) {
      return TRY_AGAIN.contains(refusal.status());
    }
    // A server that has never taken a connection is more likely mistyped than restarting.
    return reached
        && fault.getCause() instanceof IOException cause
        && !(cause instanceof JsonProcessingException);
  }

  /** Whether something took the connection, and then broke it off. */
  private static boolean isCutOff(IOException fault) {
    return !(fault instanceof ConnectException
        || fault instanceof HttpTimeoutException
        || fault instanceof ProtocolException
        || (fault instanceof SSLException
            && !String.valueOf(fault.getMessage()).contains("terminated the handshake")));
  }

  /** The body as it arrives; the caller closes it. */
  public InputStream stream(String path, Map<String, String> headers) {
    HttpRequest.Builder request = request(path).timeout(ANSWER);
    headers.forEach(request::header);
    return send(request.build());
  }

  /**
   * An event stream that never ends: once it has begun, it is resumed after any break.
   *
   * @param lost told of each break
   */
  public Flux<EventReader.Event> events(String path, Runnable lost) {
    return new EventFeed(this, path, SILENCE, lost).events();
  }

  private HttpRequest.Builder request(String path) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(server.toString().replaceAll("/+$", "") + path));
    return token == null ? request : request.header("Authorization", "Bearer " + token);
  }

  private JsonNode json(HttpRequest request) {
    try (InputStream body = send(request)) {
      return Json.MAPPER.readTree(body);
    } catch (JsonProcessingException e) {
      throw new UserError(server + " did not answer as benchstream does", e);
    } catch (IOException e) {
      throw unreachable(e);
    }
  }

  private InputStream send(HttpRequest request) {
    try {
      HttpResponse<InputStream> response =
          http.send(request, HttpResponse.BodyHandlers.ofInputStream());
      reached = true;
      if (response.statusCode() / 100 != 2) {
        throw refusal(response);
      }
      return response.body();
    } catch (IOException e) {
      if (isCutOff(e)) {
        reached = true;
      }
      throw unreachable(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new UserError("stopped while waiting for " + server, e);
    }
  }

  private Refused refusal(HttpResponse<InputStream> response) throws IOException {
    int status = response.statusCode();
    String reason;
    try (InputStream body = response.body()) {
      reason =
          Json.MAPPER.readTree(body.readNBytes(1 << 20)).path("error").asText("no reason given");
    } catch (JsonProcessingException e) {
      reason = "not benchstream's answer";
    }
    return new Refused(
        status,
        server
            + " answered "
            + status
            + ": "
            + reason
            + (status == 401 ? " (set BENCHSTREAM_TOKEN, or give --token-file)" : ""));
  }

  private UserError unreachable(IOException cause) {
    return new UserError(
        "cannot reach "
            + server
            + ": "
            + (cause instanceof ConnectException
                ? "no connection; is `benchstream serve` running there?"
                : Faults.describe(cause)),
        cause);
  }
}
