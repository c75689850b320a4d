package dev.benchstream.alert.channel;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.schemas.text.Json;
import java.time.Instant;
import java.util.Map;

/** One request to a receiver. */
public interface Post {
  /** By the time of the attempt, since signatures and expiry times depend on that. */
  Content at(Instant now);

  /** Headers and a JSON body. Not a record, whose text would show the keys in them. */
  final class Content {
    public final Map<String, String> headers;
    public final String json;

    Content(Map<String, String> headers, String json) {
      this.headers = headers;
      this.json = json;
    }
  }

  /** A post that is the same at every attempt. */
  static Post of(JsonNode body) {
    return now -> new Content(Map.of(), Json.write(body));
  }
}
