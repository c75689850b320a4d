package dev.benchstream.alert.channel;

import dev.benchstream.alert.message.AlertEvent;
import dev.benchstream.alert.message.Announcement;
import dev.benchstream.alert.message.Notification;
import dev.benchstream.schemas.text.Json;
import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Standard Webhooks: one call for each notification, under its event's id. */
final class WebhookChannel implements Channel {
  private static final String DEFAULT_SECRET_VARIABLE = "BENCHSTREAM_WEBHOOK_SECRET";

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
  public Optional<Post> render(Notification notification) {
    AlertEvent event = notification.event();
    Announcement words = notification.words();
    String text =
        Stream.concat(Stream.of(words.headline()), words.lines().stream())
            .collect(Collectors.joining("\n"));
    String body =
        Json.write(
            Json.MAPPER
                .createObjectNode()
                .put("type", notification.type())
                .put("timestamp", event.time().toString())
                .set(
                    "data",
                    Json.tree(words.data()).put("url", words.link().toString()).put("text", text)));
    return Optional.of(
        Post.of(now -> new Post.Content(headers(event.id(), now.getEpochSecond(), body), body)));
  }

  private Map<String, String> headers(String id, long epochSeconds, String body) {
    Map<String, String> headers = new HashMap<>();
    headers.put("webhook-id", id);
    headers.put("webhook-timestamp", Long.toString(epochSeconds));
    signer.ifPresent(keys -> headers.put("webhook-signature", keys.sign(id, epochSeconds, body)));
    return headers;
  }
}
