package dev.benchstream.alert;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.benchstream.schemas.text.Json;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Standard Webhooks: one call for each notice, under the id of its event. */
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
    return notices.stream().map(this::post).toList();
  }

  private Post post(Notice notice) {
    String body = Json.write(body(notice));
    return new Post(
        List.of(notice),
        now -> new Post.Content(headers(notice.event().id(), now.getEpochSecond(), body), body));
  }

  private Map<String, String> headers(String id, long epochSeconds, String body) {
    Map<String, String> headers = new HashMap<>();
    headers.put("webhook-id", id);
    headers.put("webhook-timestamp", Long.toString(epochSeconds));
    signer.ifPresent(keys -> headers.put("webhook-signature", keys.sign(id, epochSeconds, body)));
    return headers;
  }

  private static ObjectNode body(Notice notice) {
    ObjectNode body =
        Json.MAPPER
            .createObjectNode()
            .put("type", "incident." + notice.event().type().word())
            .put("timestamp", notice.event().time().toString());
    ObjectNode data =
        Json.tree(notice.incident())
            .put("url", notice.link().toString())
            .put("text", notice.headline() + "\n" + String.join("\n", notice.details()));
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
    return body.set("data", data);
  }
}
