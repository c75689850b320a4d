package dev.benchstream.alert;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.schemas.IncidentEvent;
import dev.benchstream.schemas.text.Json;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * One request to a receiver.
 *
 * @param notices what it tells of
 * @param content by the time of the attempt, since signatures and expiry times depend on that
 */
record Post(List<Notice> notices, Function<Instant, Content> content) {
  /** Headers and a JSON body. Not a record, whose text would show the keys in them. */
  static final class Content {
    final Map<String, String> headers;
    final String json;

    Content(Map<String, String> headers, String json) {
      this.headers = headers;
      this.json = json;
    }
  }

  /** A post that is the same at every attempt. */
  static Post of(List<Notice> notices, JsonNode body) {
    return new Post(notices, now -> new Content(Map.of(), Json.write(body)));
  }

  /** For the log: "incident 3f9c opened and 2 more". */
  String subject() {
    IncidentEvent first = notices.get(0).event();
    String others = notices.size() > 1 ? " and " + (notices.size() - 1) + " more" : "";
    return "incident " + first.incident().id() + " " + first.type().word() + others;
  }
}
