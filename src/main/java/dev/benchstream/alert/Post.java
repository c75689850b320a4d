package dev.benchstream.alert;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.schemas.text.Json;
import java.time.Instant;
import java.util.Map;
import java.util.function.Function;

/**
 * One request to a receiver.
 *
 * @param subject for the log, such as "incident 3f9c opened and 2 more"
 * @param content by the time of the attempt, since signatures and expiry times depend on that
 */
record Post(String subject, Function<Instant, Content> content) {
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
  static Post of(String subject, JsonNode body) {
    return new Post(subject, now -> new Content(Map.of(), Json.write(body)));
  }
}
