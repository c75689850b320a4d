package dev.benchstream.server;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.client.ApiClient;
import dev.benchstream.client.EventReader;
import dev.benchstream.schemas.text.Json;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;

/** A client of the event stream that keeps what it gets. */
public final class Subscriber implements AutoCloseable {
  private final List<EventReader.Event> events = new CopyOnWriteArrayList<>();
  private final EventReader reader;

  /** Returns once the stream's first event has come. */
  public Subscriber(URI server, String query, String lastEventId) throws IOException {
    reader =
        new EventReader(
            new ApiClient(server, null, null)
                .stream("/api/v1/events" + query, Map.of("Last-Event-ID", lastEventId)));
    events.add(reader.next());
    Thread thread = new Thread(this::read, "subscriber");
    thread.setDaemon(true);
    thread.start();
  }

  private void read() {
    try {
      for (EventReader.Event event = reader.next(); event != null; event = reader.next()) {
        events.add(event);
      }
    } catch (IOException closed) {
      events.add(new EventReader.Event("closed", null, Json.MAPPER.nullNode()));
    }
  }

  public EventReader.Event first() {
    return events.get(0);
  }

  public List<JsonNode> named(String name) {
    return events.stream()
        .filter(event -> event.name().equals(name))
        .map(EventReader.Event::data)
        .toList();
  }

  /** Waits for at least this many, and returns all there are. */
  public List<JsonNode> await(String name, int count) {
    TestServer.until(count + " " + name + " events", () -> named(name).size() >= count);
    return named(name);
  }

  public String lastId() {
    return events.stream()
        .map(EventReader.Event::id)
        .filter(Objects::nonNull)
        .reduce((earlier, later) -> later)
        .orElseThrow();
  }

  @Override
  public void close() throws IOException {
    reader.close();
  }
}
