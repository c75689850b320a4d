package dev.benchstream.alert;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.benchstream.alert.internal.EventKind;
import dev.benchstream.schemas.IncidentEvent;
import dev.benchstream.schemas.internal.Bulletin;
import dev.benchstream.schemas.text.Json;
import java.net.URI;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Standard Webhooks: one call for each event or bulletin, under its id. */
final class WebhookChannel implements Channel {
  private static final String DEFAULT_SECRET_VARIABLE = "BENCHSTREAM_WEBHOOK_SECRET";
  private static final int MAX_MOVED_WITH = 25;

  private final URI url;
  private final Optional<WebhookSigner> signer;

  WebhookChannel(Credentials credentials) {
    url = credentials.requiredUrl();
    signer =
        credentials
            .secret()
            .or(() -> credentials.variable(DEFAULT_SECRET_VARIABLE))
            .map(WebhookSigner::new);
  }

  @Override
  public URI url() {
    return url;
  }

  @Override
  public List<Post> posts(List<Notice> notices) {
    return notices.stream()
        .map(notice -> post(notice.subject(), notice.event().id(), body(notice)))
        .toList();
  }

  @Override
  public List<Post> posts(Announcement told) {
    Bulletin bulletin = told.bulletin();
    String change = told.kind() == EventKind.RERUN ? "wanted" : bulletin.type().word();
    ObjectNode body =
        body(
            told.kind().word() + "." + change,
            bulletin.time(),
            told.data(),
            told.link(),
            told.headline(),
            told.details());
    return List.of(post(told.subject(), bulletin.id(), body));
  }

  private Post post(String subject, String id, ObjectNode json) {
    String body = Json.write(json);
    return new Post(
        subject, now -> new Post.Content(headers(id, now.getEpochSecond(), body), body));
  }

  private Map<String, String> headers(String id, long epochSeconds, String body) {
    Map<String, String> headers = new HashMap<>();
    headers.put("webhook-id", id);
    headers.put("webhook-timestamp", Long.toString(epochSeconds));
    signer.ifPresent(keys -> headers.put("webhook-signature", keys.sign(id, epochSeconds, body)));
    return headers;
  }

  private static ObjectNode body(
      String type, Instant time, Object data, URI link, String headline, List<String> details) {
    ObjectNode body =
        Json.MAPPER.createObjectNode().put("type", type).put("timestamp", time.toString());
    String text =
        Stream.concat(Stream.of(headline), details.stream()).collect(Collectors.joining("\n"));
    return body.set("data", Json.tree(data).put("url", link.toString()).put("text", text));
  }

  private static ObjectNode body(Notice notice) {
    IncidentEvent event = notice.event();
    ObjectNode body =
        body(
            "incident." + event.type().word(),
            event.time(),
            notice.incident(),
            notice.link(),
            notice.headline(),
            notice.details());
    ObjectNode data = body.withObjectProperty("data");
    data.setAll(Json.tree(notice.symptoms()));
    data.putPOJO("links", notice.links());
    notice.problems().forEach(data.putArray("problems")::add);
    ArrayNode movedWith = data.putArray("moved_with");
    notice.movedWith().stream()
        .limit(MAX_MOVED_WITH)
        .forEach(
            other ->
                movedWith
                    .addObject()
                    .put("id", other.id())
                    .put("series", other.series())
                    .put("series_name", other.seriesName())
                    .put("cluster", other.cluster()));
    return body;
  }
}
