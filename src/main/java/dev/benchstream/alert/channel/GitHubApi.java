package dev.benchstream.alert.channel;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.schemas.text.Json;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** GitHub's REST API: its headers, its pages and its rate limits. For one call at a time. */
final class GitHubApi {
  private static final int MOST_BYTES = 8 << 20;
  private static final int MOST_BYTES_OF_A_REFUSAL = 4096;
  private static final int MOST_PAGES = 40;
  private static final Duration MINUTE = Duration.ofMinutes(1);
  private static final Pattern NEXT_PAGE = Pattern.compile("<([^>]+)>;\\s*rel=\"next\"");

  private final URI root;
  private final Map<String, String> headers;
  private volatile Instant limitedUntil = Instant.EPOCH;
  private volatile Duration nextPenalty = MINUTE;

  /** Ends an attempt early. */
  static final class Failed extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** Zero if GitHub gave no answer that could be used. */
    final int status;

    final transient Attempt attempt;

    Failed(int status, Attempt attempt) {
      super(attempt.reason(), null, false, false);
      this.status = status;
      this.attempt = attempt;
    }
  }

  private record Answer(JsonNode json, @Nullable String nextPage) {}

  GitHubApi(URI root, String authorization) {
    this.root = root;
    headers =
        Map.of(
            "Authorization",
            authorization,
            "Accept",
            "application/vnd.github+json",
            "X-GitHub-Api-Version",
            "2022-11-28");
  }

  Mono<JsonNode> get(Receiver receiver, String path) {
    return call(receiver, "GET", at(path), "").map(Answer::json);
  }

  /** The items of a list, whose next page is fetched only when they are wanted. */
  Flux<JsonNode> list(Receiver receiver, String path) {
    return page(receiver, at(path), MOST_PAGES);
  }

  private Flux<JsonNode> page(Receiver receiver, URI url, int left) {
    return call(receiver, "GET", url, "")
        .flatMapMany(
            answer -> {
              // The token goes to no other host, and a list that was not read says nothing of what
              // is in it.
              if (!answer.json.isArray()
                  || (answer.nextPage != null && !answer.nextPage.startsWith(at("/").toString()))) {
                return Flux.error(unreadable());
              }
              String next = answer.nextPage;
              return Flux.fromIterable(answer.json)
                  .concatWith(
                      next == null || left == 1
                          ? Flux.empty()
                          : Flux.defer(() -> page(receiver, URI.create(next), left - 1)));
            });
  }

  /** A write whose answer is lost may still be under way, so none follows it for a minute. */
  Mono<JsonNode> write(Receiver receiver, String method, String path, JsonNode body) {
    return call(receiver, method, at(path), Json.write(body))
        .doOnError(
            fault -> !(fault instanceof Failed failed) || failed.status >= 500,
            fault -> limitUntil(receiver.now().plus(MINUTE)))
        .doOnNext(answer -> nextPenalty = MINUTE)
        .map(Answer::json);
  }

  private URI at(String path) {
    return URI.create(root.toString().replaceFirst("/+$", "") + path);
  }

  private Mono<Answer> call(Receiver receiver, String method, URI url, String body) {
    return Mono.defer(
        () -> {
          Duration left = Duration.between(receiver.now(), limitedUntil);
          return left.isNegative() || left.isZero()
              ? receiver
                  .call(
                      method,
                      url,
                      new Post.Content(headers, body),
                      status -> status / 100 == 2 ? MOST_BYTES : MOST_BYTES_OF_A_REFUSAL)
                  .map(response -> answer(receiver, response))
              : Mono.error(
                  new Failed(0, Attempt.none("waiting before GitHub is asked again", left)));
        });
  }

  private Answer answer(Receiver receiver, Receiver.Response response) {
    Attempt attempt = receiver.outcomeOf(response);
    int status = response.status();
    boolean spent =
        response.headers().firstValue("x-ratelimit-remaining").filter("0"::equals).isPresent();
    if (spent) {
      limitUntil(resetOf(response, receiver.now()));
    }
    boolean asked = attempt.retryAfter().compareTo(Duration.ZERO) > 0;
    if (status == 429
        || (status == 403
            && (spent
                || asked
                || response.body().toLowerCase(Locale.ROOT).contains("rate limit")))) {
      if (asked) {
        limitUntil(receiver.now().plus(attempt.retryAfter()));
      } else if (!spent) {
        limitUntil(receiver.now().plus(nextPenalty));
        nextPenalty = Collections.min(List.of(nextPenalty.multipliedBy(2), Duration.ofHours(1)));
      }
      throw new Failed(
          status,
          Attempt.none(
              "HTTP " + status + "; GitHub's rate limit is reached",
              Duration.between(receiver.now(), limitedUntil)));
    }
    if (!attempt.delivered()) {
      throw new Failed(status, attempt);
    }
    try {
      JsonNode json = Json.MAPPER.readTree(response.body());
      if (!json.isContainerNode()) {
        throw unreadable();
      }
      Matcher next = NEXT_PAGE.matcher(response.headers().firstValue("Link").orElse(""));
      return new Answer(json, next.find() ? next.group(1) : null);
    } catch (JsonProcessingException e) {
      throw unreadable();
    }
  }

  // A second more, and at least a minute if by our clock it has passed, since the clocks may
  // differ.
  private static Instant resetOf(Receiver.Response response, Instant now) {
    return response
        .headers()
        .firstValue("x-ratelimit-reset")
        .filter(seconds -> seconds.matches("\\d{1,11}"))
        .map(seconds -> Instant.ofEpochSecond(Long.parseLong(seconds) + 1))
        .filter(now::isBefore)
        .orElse(now.plus(MINUTE));
  }

  private void limitUntil(Instant time) {
    limitedUntil = Collections.max(List.of(limitedUntil, time));
  }

  static Failed unreadable() {
    return new Failed(
        0, Attempt.none("the answer is not that of GitHub's API; check the URL", MINUTE));
  }
}
