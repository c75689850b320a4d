package dev.benchstream.alert.channel;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.nio.channels.UnresolvedAddressException;
import java.time.Clock;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import javax.net.ssl.SSLException;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * The far end of a channel. It uses the JDK's HTTP client, which logs nothing of its own accord and
 * follows the JVM's proxy and trust settings.
 */
public final class Receiver {
  private static final int MOST_BYTES_OF_A_REFUSAL = 1024;

  private final HttpClient client =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .followRedirects(HttpClient.Redirect.NEVER)
          .build();
  private final Channel channel;
  private final URI url;
  private final Duration timeout;
  private final Clock clock;
  private final Function<Duration, Mono<Void>> timer;

  /** A reply, with as much of its body as was asked for and came in time. */
  record Response(int status, java.net.http.HttpHeaders headers, String body) {}

  public Receiver(
      Channel channel, Duration timeout, Clock clock, Function<Duration, Mono<Void>> timer) {
    this.timer = timer;
    this.channel = channel;
    this.url = channel.url();
    this.timeout = timeout;
    this.clock = clock;
  }

  /** Makes one attempt for each subscription. A failure is a reply too. */
  public Mono<Attempt> send(Post post) {
    return Mono.defer(() -> post.sendTo(this))
        .onErrorResume(
            IOException.class, fault -> Mono.just(Attempt.none(describe(fault), Duration.ZERO)));
  }

  Instant now() {
    return clock.instant();
  }

  Mono<Void> pause(Duration wait) {
    return timer.apply(wait);
  }

  // Only a refusal's body is read, and only its start: a body may never end.
  Mono<Attempt> post(Post.Content content) {
    return call(
            "POST",
            url,
            content,
            status ->
                Attempt.ofStatus(status, Duration.ZERO).kind() == Attempt.Kind.REFUSED
                    ? MOST_BYTES_OF_A_REFUSAL
                    : 0)
        .map(
            response -> {
              Attempt reply = outcomeOf(response);
              return channel.blamesSettings(response.body) ? reply.blamingSettings() : reply;
            });
  }

  Attempt outcomeOf(Response response) {
    return Attempt.ofStatus(
        response.status,
        response.headers.firstValue("Retry-After").map(this::retryAfter).orElse(Duration.ZERO));
  }

  /** One request. {@code mostBytes} says, by the status, how much of the reply to read. */
  Mono<Response> call(String method, URI to, Post.Content content, IntUnaryOperator mostBytes) {
    // Not fromFuture, which would log the client's wrapped cancellation as a dropped error.
    return Mono.<HttpResponse<InputStream>>create(
            sink -> {
              CompletableFuture<HttpResponse<InputStream>> call =
                  client.sendAsync(
                      request(method, to, content), HttpResponse.BodyHandlers.ofInputStream());
              sink.onCancel(() -> call.cancel(true));
              Future<?> unused =
                  call.whenComplete(
                      (response, fault) -> {
                        Throwable cause =
                            fault instanceof CompletionException ? fault.getCause() : fault;
                        if (cause == null) {
                          sink.success(response);
                        } else if (!(cause instanceof CancellationException)) {
                          sink.error(cause);
                        }
                      });
            })
        .flatMap(
            response ->
                Mono.using(
                        response::body,
                        body -> startOf(body, mostBytes.applyAsInt(response.statusCode())))
                    .map(text -> new Response(response.statusCode(), response.headers(), text)));
  }

  private HttpRequest request(String method, URI to, Post.Content content) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(to)
            .timeout(timeout)
            .header("Content-Type", "application/json")
            .header("User-Agent", "benchstream")
            .method(method, HttpRequest.BodyPublishers.ofString(content.json, UTF_8));
    if (url.getUserInfo() != null) {
      request.header(
          "Authorization",
          "Basic " + Base64.getEncoder().encodeToString(url.getUserInfo().getBytes(UTF_8)));
    }
    content.headers.forEach(request::setHeader);
    return request.build();
  }

  private Mono<String> startOf(InputStream body, int bytes) {
    return bytes == 0
        ? Mono.just("")
        : Mono.fromCallable(() -> text(body, bytes))
            .subscribeOn(Schedulers.boundedElastic())
            .timeout(timeout, Mono.just(""));
  }

  private static String text(InputStream body, int bytes) {
    try {
      return new String(body.readNBytes(bytes), UTF_8);
    } catch (IOException e) {
      return "";
    }
  }

  private Duration retryAfter(String header) {
    try {
      return header.matches("\\d{1,18}")
          ? Duration.ofSeconds(Long.parseLong(header))
          : Duration.between(
              clock.instant(), Instant.from(DateTimeFormatter.RFC_1123_DATE_TIME.parse(header)));
    } catch (DateTimeException e) {
      return Duration.ZERO;
    }
  }

  // By type alone, since messages can quote the address or what the receiver sent.
  private static String describe(IOException fault) {
    for (Throwable cause = fault; cause != null; cause = cause.getCause()) {
      if (cause instanceof UnresolvedAddressException) {
        return "unknown host";
      }
      if (cause instanceof SSLException) {
        return "TLS failed; check the scheme and the receiver's certificate";
      }
    }
    if (fault instanceof HttpTimeoutException) {
      return "no answer in time";
    }
    return fault instanceof ConnectException ? "cannot connect" : "the connection broke";
  }
}
