package dev.benchstream.alert;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.benchstream.alert.channel.Channel;
import dev.benchstream.alert.channel.Post;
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
import javax.net.ssl.SSLException;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * The far end of a channel. It uses the JDK's HTTP client, which logs nothing of its own accord and
 * follows the JVM's proxy and trust settings.
 */
final class Receiver {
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

  Receiver(Channel channel, Duration timeout, Clock clock) {
    this.channel = channel;
    this.url = channel.url();
    this.timeout = timeout;
    this.clock = clock;
  }

  /** Makes one attempt for each subscription. A failure is a reply too. */
  Mono<Attempt> send(Post post) {
    // Not fromFuture, which would log the client's wrapped cancellation as a dropped error.
    return Mono.<HttpResponse<InputStream>>create(
            sink -> {
              CompletableFuture<HttpResponse<InputStream>> call =
                  client.sendAsync(request(post), HttpResponse.BodyHandlers.ofInputStream());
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
        .flatMap(response -> Mono.using(response::body, body -> reply(response, body)))
        .onErrorResume(IOException.class, fault -> Mono.just(Attempt.none(describe(fault))));
  }

  private HttpRequest request(Post post) {
    Post.Content content = post.at(clock.instant());
    HttpRequest.Builder request =
        HttpRequest.newBuilder(url)
            .timeout(timeout)
            .header("Content-Type", "application/json")
            .header("User-Agent", "benchstream")
            .POST(HttpRequest.BodyPublishers.ofString(content.json, UTF_8));
    if (url.getUserInfo() != null) {
      request.header(
          "Authorization",
          "Basic " + Base64.getEncoder().encodeToString(url.getUserInfo().getBytes(UTF_8)));
    }
    content.headers.forEach(request::setHeader);
    return request.build();
  }

  // Only a refusal's body is read, and only its start: a body may never end.
  private Mono<Attempt> reply(HttpResponse<?> response, InputStream body) {
    Attempt reply =
        Attempt.ofStatus(
            response.statusCode(),
            response
                .headers()
                .firstValue("Retry-After")
                .map(this::retryAfter)
                .orElse(Duration.ZERO));
    return reply.kind() != Attempt.Kind.REFUSED
        ? Mono.just(reply)
        : Mono.fromCallable(() -> startOf(body))
            .subscribeOn(Schedulers.boundedElastic())
            .timeout(timeout, Mono.just(""))
            .map(words -> channel.blamesSettings(words) ? reply.blamingSettings() : reply);
  }

  private static String startOf(InputStream body) {
    try {
      return new String(body.readNBytes(MOST_BYTES_OF_A_REFUSAL), UTF_8);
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
