package dev.benchstream.alert;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.benchstream.schemas.Incident;
import dev.benchstream.schemas.UserError;
import dev.benchstream.schemas.text.Json;
import java.net.URI;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** PagerDuty's Events API v2: one alert for each incident, kept in step with it. */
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
  public boolean tracksAcknowledgements() {
    return true;
  }

  @Override
  public List<Post> posts(List<Notice> notices) {
    return notices.stream().map(notice -> Post.of(List.of(notice), body(notice))).toList();
  }

  private ObjectNode body(Notice notice) {
    ObjectNode body =
        Json.MAPPER
            .createObjectNode()
            .put("routing_key", routingKey)
            .put("dedup_key", "benchstream-" + notice.incident().id());
    return switch (notice.event().type()) {
      case OPENED, WORSENED -> withPayload(body.put("event_action", "trigger"), notice);
      case UPDATED -> body.put("event_action", "acknowledge");
      case RESOLVED -> body.put("event_action", "resolve");
    };
  }

  private ObjectNode withPayload(ObjectNode body, Notice notice) {
    Incident incident = notice.incident();
    ObjectNode details =
        body.putObject("payload")
            .put("summary", notice.headline())
            .put("source", incident.cluster())
            .put("severity", severity.word())
            .put("timestamp", notice.event().time().truncatedTo(ChronoUnit.MILLIS).toString())
            .put("class", incident.shape().word())
            .putObject("custom_details");
    notice.details().forEach(details.putArray("findings")::add);
    details.set("series", Json.tree(incident.fields()));
    body.putArray("links")
        .addObject()
        .put("href", notice.link().toString())
        .put("text", "The incident in benchstream");
    return body;
  }
}
