package dev.benchstream.alert;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.benchstream.schemas.Incident;
import dev.benchstream.schemas.UserError;
import dev.benchstream.schemas.internal.Bulletin;
import dev.benchstream.schemas.internal.Problem;
import dev.benchstream.schemas.text.Json;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;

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
  public boolean tracksAcknowledgements() {
    return true;
  }

  @Override
  public List<Post> posts(List<Notice> notices) {
    return notices.stream().map(notice -> Post.of(notice.subject(), body(notice))).toList();
  }

  private ObjectNode body(Notice notice) {
    Incident incident = notice.incident();
    return switch (notice.event().type()) {
      case OPENED, WORSENED ->
          trigger(
              incident.id(),
              new Page(
                  notice.headline(),
                  notice.event().time(),
                  incident.shape().word(),
                  notice.details(),
                  incident.fields(),
                  notice.link()),
              severity);
      case UPDATED -> action(incident.waiver() == null ? "acknowledge" : "resolve", incident.id());
      case RESOLVED -> action("resolve", incident.id());
    };
  }

  @Override
  public List<Post> posts(Announcement told) {
    Bulletin bulletin = told.bulletin();
    String id = bulletin.subject().id();
    Page page =
        new Page(
            told.headline(),
            bulletin.time(),
            told.kind().word(),
            told.details(),
            told.fields(),
            told.link());
    // What a waiver covers from its start is put on record, and leaves no alert open.
    boolean waived = bulletin.subject() instanceof Problem problem && problem.waived();
    List<ObjectNode> bodies =
        switch (bulletin.type()) {
          case OPENED, UPDATED ->
              waived
                  ? List.of(trigger(id, page, ChannelSettings.Severity.INFO), action("resolve", id))
                  : List.of(trigger(id, page, severity));
          case ACKNOWLEDGED -> List.of(action("acknowledge", id));
          case WAIVED, RESOLVED -> List.of(action("resolve", id));
        };
    return bodies.stream().map(body -> Post.of(told.subject(), body)).toList();
  }

  // It answers a wrong key with 400, as it does a wrong payload.
  @Override
  public boolean blamesSettings(String refusal) {
    return refusal.toLowerCase(Locale.ROOT).replace('_', ' ').contains("routing key");
  }

  private record Page(
      String headline,
      Instant time,
      String kind,
      List<String> details,
      Map<String, String> fields,
      URI link) {}

  private ObjectNode action(String action, String id) {
    return Json.MAPPER
        .createObjectNode()
        .put("routing_key", routingKey)
        .put("dedup_key", "benchstream-" + id)
        .put("event_action", action);
  }

  private ObjectNode trigger(String id, Page page, ChannelSettings.Severity level) {
    ObjectNode body = action("trigger", id);
    ObjectNode details =
        body.putObject("payload")
            .put("summary", page.headline)
            .put("source", page.fields.getOrDefault("cluster", "several clusters"))
            .put("severity", level.word())
            .put("timestamp", page.time.truncatedTo(ChronoUnit.MILLIS).toString())
            .put("class", page.kind)
            .putObject("custom_details");
    page.details.forEach(details.putArray("findings")::add);
    details.set("series", Json.tree(page.fields));
    body.putArray("links")
        .addObject()
        .put("href", page.link.toString())
        .put("text", "In benchstream");
    return body;
  }
}
