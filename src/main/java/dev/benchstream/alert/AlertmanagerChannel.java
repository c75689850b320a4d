package dev.benchstream.alert;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.benchstream.schemas.Incident;
import dev.benchstream.schemas.UserError;
import dev.benchstream.schemas.internal.Bulletin;
import dev.benchstream.schemas.text.Json;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Prometheus Alertmanager's API v2. It keeps an alert only for as long as it keeps hearing of it.
 */
final class AlertmanagerChannel implements Channel {
  private static final Duration REPEAT = Duration.ofMinutes(1);

  /** Outlasts three missed repeats, or a change of the channel's owner. */
  private static final Duration LEASE = REPEAT.multipliedBy(4);

  private final URI url;
  private final Map<String, String> headers;
  private final ChannelSettings.Severity severity;

  AlertmanagerChannel(Credentials credentials, ChannelSettings.Severity severity) {
    this.url = Urls.endingIn(credentials.requiredUrl(), "/api/v2/alerts");
    this.headers = credentials.secret().map(AlertmanagerChannel::bearer).orElse(Map.of());
    this.severity = severity;
  }

  private static Map<String, String> bearer(String token) {
    if (!token.matches("\\p{Graph}+")) {
      throw new UserError("a bearer token is one word of printable ASCII");
    }
    return Map.of("Authorization", "Bearer " + token);
  }

  @Override
  public URI url() {
    return url;
  }

  @Override
  public Optional<Duration> repeatInterval() {
    return Optional.of(REPEAT);
  }

  @Override
  public List<Post> posts(List<Notice> notices) {
    return notices.stream()
        .map(
            notice ->
                post(
                    notice.subject(),
                    new Alert(
                        labels(notice),
                        notice.headline(),
                        notice.details(),
                        notice.link(),
                        notice.since(),
                        notice.closes())))
        .toList();
  }

  @Override
  public List<Post> posts(Announcement silence) {
    Bulletin bulletin = silence.bulletin();
    Map<String, String> labels = new TreeMap<>(silence.fields());
    labels.put("alertname", "BenchmarkSilence");
    labels.put("silence", bulletin.subject().id());
    labels.put("severity", severity.word());
    boolean ends = bulletin.type() == Bulletin.Type.RESOLVED;
    return List.of(
        post(
            silence.subject(),
            new Alert(
                labels,
                silence.headline(),
                silence.details(),
                silence.link(),
                bulletin.time(),
                ends)));
  }

  private record Alert(
      Map<String, String> labels,
      String headline,
      List<String> details,
      URI link,
      Instant since,
      boolean ends) {
    ObjectNode at(Instant now) {
      // Another server's clock may have stamped the start, and an alert must not end before it.
      Instant start = Collections.min(List.of(since, now));
      ObjectNode alert =
          Json.MAPPER
              .createObjectNode()
              .put("startsAt", start.toString())
              .put("endsAt", (ends ? now : now.plus(LEASE)).toString())
              .put("generatorURL", link.toString());
      alert
          .putObject("annotations")
          .put("summary", headline)
          .put("description", String.join("\n", details));
      return alert.set("labels", Json.tree(labels));
    }
  }

  private Post post(String subject, Alert alert) {
    return new Post(subject, now -> new Post.Content(headers, Json.write(List.of(alert.at(now)))));
  }

  /**
   * The labels are the alert's identity. Only a merge or a split changes one during an incident.
   */
  private Map<String, String> labels(Notice notice) {
    Incident incident = notice.incident();
    Map<String, String> labels = new TreeMap<>();
    new TreeMap<>(incident.fields())
        .forEach((field, value) -> labels.put(field.replaceAll("\\W", "_"), value));
    labels.put("alertname", "BenchmarkRegression");
    labels.put("incident", incident.id());
    notice.problems().stream().findFirst().ifPresent(problem -> labels.put("problem", problem));
    labels.put("severity", severity.word());
    return labels;
  }
}
