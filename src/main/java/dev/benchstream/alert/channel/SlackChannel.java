package dev.benchstream.alert.channel;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.benchstream.alert.message.Announcement;
import dev.benchstream.alert.message.Notification;
import dev.benchstream.analyze.link.Link;
import dev.benchstream.schemas.text.Json;
import dev.benchstream.schemas.text.UserError;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A Slack incoming webhook. Slack's markup has no escape for {@code *} or a backtick, so a message
 * is a rich text block, whose text is never parsed.
 */
final class SlackChannel implements Channel {
  private static final int MAX_CHARACTERS = 2900;

  private final URI url;

  SlackChannel(Credentials credentials) {
    if (credentials.secret().isPresent()) {
      throw new UserError("Slack takes no secret besides its URL; use url_file or url_env");
    }
    url = credentials.requiredUrl();
  }

  @Override
  public URI url() {
    return url;
  }

  @Override
  public Duration spacing() {
    return Duration.ofSeconds(1);
  }

  @Override
  public Optional<Post> render(Notification notification) {
    Announcement words = notification.words();
    List<String> details = fitting(words.details(), MAX_CHARACTERS - words.headline().length());
    // For notifications, and for receivers that only imitate Slack and know no blocks.
    List<String> plain = new ArrayList<>();
    plain.add(words.news());
    plain.add(words.place() + ": " + words.summary());
    plain.add(words.link().toString());
    plain.addAll(words.lines());
    ObjectNode body =
        Json.MAPPER
            .createObjectNode()
            .put(
                "text",
                String.join(
                    "\n",
                    fitting(plain.stream().map(SlackChannel::escape).toList(), MAX_CHARACTERS)))
            .put("mrkdwn", false)
            .put("unfurl_links", false);
    ArrayNode parts =
        body.putArray("blocks")
            .addObject()
            .put("type", "rich_text")
            .putArray("elements")
            .addObject()
            .put("type", "rich_text_section")
            .putArray("elements");
    text(parts, words.news() + "\n").putObject("style").put("bold", true);
    link(parts, words.place(), words.link().toString());
    text(parts, ": " + words.summary());
    details.forEach(line -> text(parts, "\n" + line));
    for (Link link : words.links()) {
      text(parts, "\n" + link.kind().title() + ": ");
      link(parts, link.url(), link.url());
    }
    return Optional.of(Post.of(body));
  }

  private static ObjectNode text(ArrayNode parts, String text) {
    return parts.addObject().put("type", "text").put("text", text);
  }

  private static void link(ArrayNode parts, String text, String url) {
    parts.addObject().put("type", "link").put("url", url).put("text", text);
  }

  private static List<String> fitting(List<String> lines, int characters) {
    List<String> kept = new ArrayList<>();
    int left = characters;
    for (String line : lines) {
      if (line.length() < left) {
        kept.add(line);
        left -= line.length() + 1;
      }
    }
    return kept;
  }

  // All that Slack decodes, and enough that no label can make a mention or a disguised link.
  private static String escape(String text) {
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
  }
}
