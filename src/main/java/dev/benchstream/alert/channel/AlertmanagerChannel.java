package dev.benchstream.alert.channel;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.benchstream.alert.message.AlertEvent;
import dev.benchstream.alert.message.Announcement;
import dev.benchstream.alert.message.EventKind;
import dev.benchstream.alert.message.Notification;
import dev.benchstream.alert.message.Urls;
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
    this.headers =
        credentials.bearer().map(bearer -> Map.of("Authorization", bearer)).orElse(Map.of());
    this.severity = severity;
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
  public Optional<Post> render(Notification notification) {
    return Optional.of(
        Post.of(now -> new Post.Content(headers, Json.write(List.of(alert(notification, now))))));
  }

  private ObjectNode alert(Notification notification, Instant now) {
    Announcement words = notification.words();
    // Another server's clock may have stamped the start, and an alert must not end before it.
    Instant start = Collections.min(List.of(notification.since(), now));
    ObjectNode alert =
        Json.MAPPER
            .createObjectNode()
            .put("startsAt", start.toString())
            .put("endsAt", (notification.ends() ? now : now.plus(LEASE)).toString())
            .put("generatorURL", words.link().toString());
    alert
        .putObject("annotations")
        .put("summary", words.headline())
        .put("description", String.join("\n", words.lines()));
    return alert.set("labels", Json.tree(labels(notification.event(), words)));
  }

  /**
   * The labels are the alert's identity. Only a merge or a split changes one during an incident.
   */
  private Map<String, String> labels(AlertEvent event, Announcement words) {
    Map<String, String> labels = new TreeMap<>();
    new TreeMap<>(words.fields())
        .forEach((field, value) -> labels.put(field.replaceAll("\\W", "_"), value));
    labels.put(
        "alertname",
        event.kind() == EventKind.SILENCE ? "BenchmarkSilence" : "BenchmarkRegression");
    labels.put(event.kind().word(), event.subject());
    if (words.problem() != null) {
      labels.put("problem", words.problem());
    }
    labels.put("severity", severity.word());
    return labels;
  }
}
