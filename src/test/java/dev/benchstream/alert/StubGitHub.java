package dev.benchstream.alert;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.benchstream.alert.StubReceiver.Answer;
import dev.benchstream.alert.StubReceiver.Received;
import dev.benchstream.schemas.text.Json;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.net.URI;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The part of GitHub's REST API that is about issues, with its documented demands and rate limits.
 * Closing it fails if a client broke a rule for which GitHub would ban it.
 */
public final class StubGitHub implements AutoCloseable {
  public static final String TOKEN = "github_pat_s3cret";
  static final String LOGIN = "perf-bot";
  private static final Pattern ISSUE =
      Pattern.compile("/repos/acme/engine/issues(?:/(\\d+)(/comments)?)?");

  final StubReceiver http = new StubReceiver();
  private final Clock clock;
  private final List<ObjectNode> issues = new ArrayList<>();
  private final List<String> offences = new ArrayList<>();
  private final List<Instant> writes = new ArrayList<>();
  private Instant reset;
  private Instant blockedUntil = Instant.MIN;
  int remaining = 5000;
  int writesAnHour = 500;

  /** The next write is carried out, and gets this in place of its answer. */
  volatile Answer afterNextWrite;

  public StubGitHub(Clock clock) {
    this.clock = clock;
    reset = clock.instant().plusSeconds(1800).truncatedTo(ChronoUnit.SECONDS);
    http.answerAlways(this::answer);
  }

  public URI url() {
    return http.uri("");
  }

  /** Oldest first, each with its {@code thread} of comments. */
  public synchronized List<ObjectNode> issues() {
    return issues.stream().map(ObjectNode::deepCopy).toList();
  }

  synchronized ObjectNode add(String creator, String body) {
    ObjectNode issue =
        Json.MAPPER
            .createObjectNode()
            .put("number", issues.size() + 1)
            .put("state", "open")
            .put("creator", creator)
            .put("body", body)
            .put("html_url", "https://github.example.com/acme/engine/issues/" + (issues.size() + 1))
            .put("updated_at", clock.instant().toString());
    issue.putArray("thread");
    issues.add(issue);
    return issue;
  }

  synchronized void answerAbout(int number, int status) {
    issues.get(number - 1).put("answers", status);
  }

  private synchronized Answer answer(Received request) {
    Instant now = clock.instant();
    Map<String, String> headers = request.headers();
    if (!("Bearer " + TOKEN).equals(headers.get("authorization"))) {
      return Answer.status(401);
    }
    if (!"2022-11-28".equals(headers.get("x-github-api-version"))
        || !"application/vnd.github+json".equals(headers.get("accept"))
        || !headers.containsKey("user-agent")) {
      offences.add("a header is missing");
    }
    if (!now.isBefore(reset)) {
      reset = now.plusSeconds(3600).truncatedTo(ChronoUnit.SECONDS);
      remaining = 5000;
    }
    if (now.isBefore(blockedUntil)) {
      offences.add("asked while it was rate limited");
    }
    Answer answer =
        remaining == 0
            ? Answer.status(403).saying("{\"message\": \"API rate limit exceeded\"}")
            : limited(request, now);
    remaining = Math.max(0, remaining - 1);
    if (remaining == 0) {
      blockedUntil = reset;
    }
    Map<String, String> all = new HashMap<>(answer.headers());
    all.put("x-ratelimit-remaining", "" + remaining);
    all.put("x-ratelimit-reset", "" + reset.getEpochSecond());
    return answer.status() <= 0 ? answer : new Answer(answer.status(), all, answer.body());
  }

  private Answer limited(Received request, Instant now) {
    if (request.method().equals("GET")) {
      return route(request);
    }
    if (writes.stream().anyMatch(earlier -> earlier.plusSeconds(1).isAfter(now))) {
      offences.add("two writes within a second");
    }
    if (writes.stream().filter(earlier -> earlier.plusSeconds(3600).isAfter(now)).count()
        >= writesAnHour) {
      blockedUntil = now.plusSeconds(60);
      return Answer.status(403)
          .saying("{\"message\": \"You have exceeded a secondary rate limit.\"}");
    }
    writes.add(now);
    Answer done = route(request);
    Answer given = Objects.requireNonNullElse(afterNextWrite, done);
    afterNextWrite = null;
    return given;
  }

  private Answer route(Received request) {
    QueryStringDecoder url = new QueryStringDecoder(request.path());
    Matcher path = ISSUE.matcher(url.path());
    if (!path.matches()) {
      return url.path().equals("/user") ? json(200, Map.of("login", LOGIN)) : Answer.status(404);
    }
    boolean reads = request.method().equals("GET");
    if (path.group(1) == null) {
      return reads ? list(url) : create(request.json());
    }
    ObjectNode issue = issues.get(Integer.parseInt(path.group(1)) - 1);
    if (issue.has("answers")) {
      return Answer.status(issue.get("answers").asInt());
    }
    if (path.group(2) == null) {
      return request.method().equals("PATCH")
          ? json(200, issue.setAll((ObjectNode) request.json()))
          : Answer.status(404);
    }
    return reads
        ? page(url, issue.get("thread").valueStream().toList())
        : json(201, issue.withArray("thread").addObject().setAll((ObjectNode) request.json()));
  }

  private Answer create(JsonNode given) {
    String title = given.path("title").asText();
    return title.isEmpty() || title.length() > 256 || given.path("body").asText().length() > 65_536
        ? Answer.status(422)
        : json(201, add(LOGIN, "").setAll((ObjectNode) given));
  }

  private Answer list(QueryStringDecoder url) {
    String state = parameter(url, "state", "open");
    String creator = parameter(url, "creator", null);
    Instant since = Instant.parse(parameter(url, "since", Instant.EPOCH.toString()));
    return page(
        url,
        issues.stream()
            .filter(issue -> state.equals("all") || state.equals(issue.get("state").asText()))
            .filter(issue -> creator == null || creator.equals(issue.get("creator").asText()))
            .filter(issue -> !Instant.parse(issue.get("updated_at").asText()).isBefore(since))
            .sorted(Comparator.comparing(issue -> -issue.get("number").asInt()))
            .toList());
  }

  private Answer page(QueryStringDecoder url, List<? extends JsonNode> all) {
    int size = Math.min(100, Integer.parseInt(parameter(url, "per_page", "30")));
    int page = Integer.parseInt(parameter(url, "page", "1"));
    Answer answer = json(200, all.stream().skip((page - 1L) * size).limit(size).toList());
    String next = url.uri().replaceFirst("&page=\\d+", "") + "&page=" + (page + 1);
    return all.size() > page * size
        ? answer.with("Link", "<" + http.uri(next) + ">; rel=\"next\"")
        : answer;
  }

  private static String parameter(QueryStringDecoder url, String name, String otherwise) {
    return url.parameters().containsKey(name) ? url.parameters().get(name).get(0) : otherwise;
  }

  private static Answer json(int status, Object body) {
    return Answer.status(status).saying(Json.write(body));
  }

  @Override
  public synchronized void close() {
    http.close();
    assertThat(offences).isEmpty();
  }
}
