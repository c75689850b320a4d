package dev.benchstream.demo;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchstream.access.Grant;
import dev.benchstream.access.Tokens;
import dev.benchstream.http.Listener;
import dev.benchstream.http.Reply;
import dev.benchstream.http.Route;
import dev.benchstream.http.WebServer;
import dev.benchstream.schemas.text.Json;
import dev.benchstream.schemas.text.UserError;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;

/**
 * A webhook receiver on loopback, so that the demo shows alerts as the pipeline really sent them.
 */
final class DemoReceiver implements AutoCloseable {
  private static final int MOST_BYTES = 1 << 20;

  private final BlockingQueue<String> alerts = new ArrayBlockingQueue<>(100);
  private final WebServer web =
      new WebServer(
          Listener.of("127.0.0.1", 0, Tokens.load(null, Map.of()), null, null),
          List.of(Route.post("/", Grant.Need.NOTHING, MOST_BYTES, (call, body) -> receive(body))));

  URI url() {
    return web.url().resolve("/");
  }

  private Reply receive(byte[] body) {
    try {
      JsonNode data = Json.MAPPER.readTree(body).path("data");
      return Reply.json(
          Map.of(
              "kept", alerts.offer(data.path("text").asText() + "\n" + data.path("url").asText())));
    } catch (IOException e) {
      throw new UserError("the body is not JSON", e);
    }
  }

  /** The next alert's lines, of which the last is its link. */
  Optional<String> next(Duration patience) throws InterruptedException {
    return Optional.ofNullable(alerts.poll(patience.toMillis(), TimeUnit.MILLISECONDS));
  }

  @Override
  public void close() {
    web.close();
  }
}
