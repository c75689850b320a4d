package dev.benchstream.alert.channel;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.schemas.text.Json;
import java.time.Instant;
import java.util.Map;
import java.util.function.Function;
import reactor.core.publisher.Mono;

/** One message to a receiver. */
public interface Post {
  /** One attempt, of as many requests as the receiver's protocol needs. */
  Mono<Attempt> sendTo(Receiver receiver);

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
    return of(now -> new Content(Map.of(), Json.write(body)));
  }

  /** One request, made at the time of each attempt: signatures and expiry times depend on that. */
  static Post of(Function<Instant, Content> content) {
    return receiver -> receiver.post(content.apply(receiver.now()));
  }
}
