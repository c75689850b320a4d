package dev.benchstream.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.schemas.text.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads benchstream's server-sent events, each of which has one line of JSON. */
public final class EventReader implements AutoCloseable {
  static final Event HEARTBEAT = new Event("", null, Json.MAPPER.nullNode());

  private final InputStream stream;
  private final BufferedReader lines;

  /** An event; a window has no id. */
  public record Event(String name, @Nullable String id, JsonNode data) {}

  public EventReader(InputStream stream) {
    this.stream = stream;
    lines = new BufferedReader(new InputStreamReader(stream, UTF_8));
  }

  /** Blocks for the next event; null when the stream has ended. */
  public @Nullable Event next() throws IOException {
    Event event = nextOrHeartbeat();
    while (HEARTBEAT.equals(event)) {
      event = nextOrHeartbeat();
    }
    return event;
  }

  @Nullable Event nextOrHeartbeat() throws IOException {
    Map<String, String> fields = new HashMap<>();
    for (String line = lines.readLine(); line != null; line = lines.readLine()) {
      int colon = line.indexOf(':');
      if (colon > 0) {
        fields.put(line.substring(0, colon), line.substring(colon + 1).strip());
      } else if (colon == 0 && fields.isEmpty()) {
        return HEARTBEAT;
      } else if (line.isEmpty() && fields.containsKey("data")) {
        return new Event(
            fields.getOrDefault("event", "message"),
            fields.get("id"),
            Json.MAPPER.readTree(fields.get("data")));
      }
    }
    return null;
  }

  @Override
  public void close() throws IOException {
    // Not the reader, whose lock a blocked call to next holds.
    stream.close();
  }
}
