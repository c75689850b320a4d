package dev.benchstream.alert.channel;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.benchstream.alert.message.AlertEvent;
import dev.benchstream.alert.message.Notification;
import dev.benchstream.schemas.problem.Delivery.Ticket;
import dev.benchstream.schemas.problem.Problem;
import dev.benchstream.schemas.problem.ProblemEvent;
import dev.benchstream.schemas.text.Json;
import dev.benchstream.schemas.text.UserError;
import java.net.URI;
import java.net.URLEncoder;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * GitHub Issues: one issue for each problem, with a comment for each later message. GitHub takes no
 * idempotency key, so every write is preceded by a look for the mark that it would leave.
 */
final class GitHubChannel implements Channel {
  private static final URI DEFAULT_URL = URI.create("https://api.github.com");

  /** What GitHub asks for between writes. */
  private static final Duration SPACING = Duration.ofSeconds(1);

  /** Allows for clocks that differ, and for a problem that is found again after a restore. */
  private static final Duration LOOK_BACK = Duration.ofDays(30);

  private static final int PAGE = 30;

  private final URI url;
  private final GitHubApi api;
  private final String repository;
  private final String issues;
  private final List<String> labels;
  private volatile @Nullable String login;

  GitHubChannel(Credentials credentials, String repository, List<String> labels) {
    url = credentials.url().orElse(DEFAULT_URL);
    if (url.getRawUserInfo() != null || url.getRawQuery() != null || url.getRawFragment() != null) {
      throw new UserError("its URL is that of the API alone, such as https://HOST/api/v3");
    }
    api =
        new GitHubApi(
            url,
            credentials
                .bearer()
                .orElseThrow(
                    () ->
                        new UserError(
                            "secret_file or secret_env must give a token that may write issues")));
    this.repository = repository;
    this.labels = labels;
    issues = "/repos/" + repository + "/issues";
  }

  @Override
  public URI url() {
    return url;
  }

  @Override
  public Duration spacing() {
    return SPACING;
  }

  @Override
  public Optional<Post> render(Notification notification) {
    return Optional.of(receiver -> new Exchange(receiver, new IssueText(notification)).attempt());
  }

  private final class Exchange {
    private final Receiver receiver;
    private final IssueText text;
    private final Notification news;

    Exchange(Receiver receiver, IssueText text) {
      this.receiver = receiver;
      this.text = text;
      news = text.notification();
    }

    Mono<Attempt> attempt() {
      Ticket known = news.ticket();
      Mono<Ticket> told =
          known != null && known.repository().equalsIgnoreCase(repository)
              ? follow(known)
              : find()
                  .flatMap(
                      issue ->
                          has(issue, text.eventMark())
                              ? Mono.just(ticketOf(issue))
                              : follow(ticketOf(issue)))
                  .switchIfEmpty(news.ends() ? Mono.empty() : create());
      return told.map(Attempt::done)
          .defaultIfEmpty(Attempt.done(null))
          .onErrorResume(GitHubApi.Failed.class, failed -> Mono.just(failed.attempt));
    }

    // Not the search API, whose index lags; and not by label, which GitHub may drop in silence.
    private Mono<JsonNode> find() {
      return login()
          .flatMapMany(
              creator ->
                  api.list(
                      receiver,
                      issues
                          + "?state=all&sort=created&direction=desc&creator="
                          + URLEncoder.encode(creator, UTF_8)
                          + "&"
                          + since(news.since())))
          .filter(issue -> !issue.has("pull_request") && has(issue, text.problemMark()))
          .next();
    }

    private Mono<String> login() {
      return Mono.justOrEmpty(login)
          .switchIfEmpty(
              api.get(receiver, "/user")
                  .map(user -> field(user, "login"))
                  .doOnNext(name -> login = name));
    }

    private Mono<Ticket> create() {
      ObjectNode issue =
          Json.MAPPER.createObjectNode().put("title", text.title()).put("body", text.body());
      labels.forEach(issue.putArray("labels")::add);
      return api.write(receiver, "POST", issues, issue).map(this::ticketOf);
    }

    private Mono<Ticket> follow(Ticket ticket) {
      String issue = issues + "/" + ticket.number();
      Mono<JsonNode> comment =
          api.list(receiver, issue + "/comments?" + since(news.event().time()))
              .filter(earlier -> has(earlier, text.eventMark()))
              .next()
              .switchIfEmpty(
                  api.write(
                      receiver,
                      "POST",
                      issue + "/comments",
                      Json.tree(Map.of("body", text.body()))));
      Mono<JsonNode> state =
          Mono.justOrEmpty(state())
              .flatMap(
                  change ->
                      receiver
                          .pause(SPACING)
                          .then(api.write(receiver, "PATCH", issue, Json.tree(change))));
      return comment
          .then(state)
          .thenReturn(ticket)
          .onErrorResume(GitHubApi.Failed.class, failed -> ofOneIssue(failed, ticket));
    }

    /** Empty if the issue stays as it is, so that an update does not undo what a person did. */
    private Optional<Map<String, String>> state() {
      if (!news.ends()) {
        return news.change() == ProblemEvent.Type.OPENED
            ? Optional.of(Map.of("state", "open"))
            : Optional.empty();
      }
      boolean mended =
          ((AlertEvent.OfProblem) news.event()).problemEvent().subject() instanceof Problem problem
              && problem.state() == Problem.State.RESOLVED;
      return Optional.of(
          Map.of("state", "closed", "state_reason", mended ? "completed" : "not_planned"));
    }

    /** An issue that was deleted, moved or locked must not hold up the others. */
    private Mono<Ticket> ofOneIssue(GitHubApi.Failed failed, Ticket ticket) {
      if (failed.status == 410) {
        return Mono.just(ticket);
      }
      return Mono.error(
          failed.attempt.kind() == Attempt.Kind.MISCONFIGURED && failed.status != 401
              ? new GitHubApi.Failed(
                  failed.status,
                  failed.attempt.refusing(
                      "HTTP "
                          + failed.status
                          + " for issue "
                          + ticket.number()
                          + "; it may be moved or locked"))
              : failed);
    }

    private Ticket ticketOf(JsonNode issue) {
      return new Ticket(repository, issue.path("number").asLong(), field(issue, "html_url"));
    }
  }

  private static String since(Instant time) {
    return "per_page=" + PAGE + "&since=" + time.minus(LOOK_BACK).truncatedTo(ChronoUnit.SECONDS);
  }

  private static boolean has(JsonNode written, String mark) {
    return written.path("body").asText().contains(mark);
  }

  private static String field(JsonNode answer, String name) {
    String value = answer.path(name).asText("");
    if (!value.matches("\\p{Graph}{1,380}")) {
      throw GitHubApi.unreadable();
    }
    return value;
  }
}
