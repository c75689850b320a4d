package dev.benchstream.alert.channel;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.benchstream.alert.message.AlertEvent;
import dev.benchstream.alert.message.Announcement;
import dev.benchstream.alert.message.Notification;
import dev.benchstream.schemas.problem.Delivery.Standing;
import dev.benchstream.schemas.problem.ProblemEvent;
import dev.benchstream.schemas.text.Json;
import dev.benchstream.schemas.text.UserError;
import java.net.URI;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Optional;

/** PagerDuty's Events API v2: one alert for each problem or silence, kept in step with it. */
final class PagerDutyChannel implements Channel {
  private static final URI DEFAULT_URL = URI.create("https://events.pagerduty.com/v2/enqueue");

  private final URI url;
  private final String routingKey;
  private final ChannelSettings.Severity severity;

  PagerDutyChannel(Credentials credentials, ChannelSettings.Severity severity) {
    this.url = credentials.url().orElse(DEFAULT_URL);
    // Checked now, since a malformed key would later look like one bad payload after another.
    this.routingKey =
        credentials
            .secret()
            .filter(key -> key.matches("\\S{32}"))
            .orElseThrow(
                () ->
                    new UserError(
                        "secret_file or secret_env must give the integration key, of 32 characters"));
    this.severity = severity;
  }

  @Override
  public URI url() {
    return url;
  }

  @Override
  public Duration spacing() {
    return Duration.ofMillis(500);
  }

  @Override
  public boolean followsStanding() {
    return true;
  }

  // A trigger pages whatever its severity, so none is sent for what a person has already seen to.
  @Override
  public Optional<Post> render(Notification notification) {
    String id = notification.event().subject();
    Standing heard = notification.heard();
    boolean hasAlert = heard == Standing.OPEN || heard == Standing.ACKNOWLEDGED;
    boolean noLongerWaived =
        heard == Standing.WAIVED && notification.change() == ProblemEvent.Type.OPENED;
    Optional<ObjectNode> body =
        switch (notification.standing()) {
          case OPEN -> Optional.of(trigger(notification));
          case ACKNOWLEDGED ->
              Optional.of(noLongerWaived ? trigger(notification) : action("acknowledge", id));
          case WAIVED, OVER -> hasAlert ? Optional.of(action("resolve", id)) : Optional.empty();
        };
    return body.map(Post::of);
  }

  // It answers a wrong key with 400, as it does a wrong payload.
  @Override
  public boolean blamesSettings(String refusal) {
    return refusal.toLowerCase(Locale.ROOT).replace('_', ' ').contains("routing key");
  }

  private ObjectNode action(String action, String id) {
    return Json.MAPPER
        .createObjectNode()
        .put("routing_key", routingKey)
        .put("dedup_key", "benchstream-" + id)
        .put("event_action", action);
  }

  private ObjectNode trigger(Notification notification) {
    AlertEvent event = notification.event();
    Announcement words = notification.words();
    ObjectNode body = action("trigger", event.subject());
    ObjectNode details =
        body.putObject("payload")
            .put("summary", words.headline())
            .put("source", words.fields().getOrDefault("cluster", "several clusters"))
            .put("severity", severity.word())
            .put("timestamp", event.time().truncatedTo(ChronoUnit.MILLIS).toString())
            .put("class", event.kind().word())
            .putObject("custom_details");
    words.lines().forEach(details.putArray("findings")::add);
    details.set("series", Json.tree(words.fields()));
    body.putArray("links")
        .addObject()
        .put("href", words.link().toString())
        .put("text", "In benchstream");
    return body;
  }
}
