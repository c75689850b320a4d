package dev.benchstream.api.operation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.benchstream.access.Grant;
import dev.benchstream.alert.channel.ChannelSettings;
import dev.benchstream.catalog.Catalog;
import dev.benchstream.catalog.ReaderPool;
import dev.benchstream.catalog.Snapshot;
import dev.benchstream.http.HttpError;
import dev.benchstream.http.Lane;
import dev.benchstream.http.Reply;
import dev.benchstream.http.Route;
import dev.benchstream.pipeline.Health;
import dev.benchstream.pipeline.Wiring;
import dev.benchstream.schemas.avro.Schemas;
import dev.benchstream.schemas.text.Text;
import dev.benchstream.schemas.text.UserError;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import reactor.core.publisher.Mono;

/** Routes about the server itself. */
public final class OperationRoutes {
  private final Catalog catalog;
  private final PrometheusMeterRegistry meters;
  private final CatalogMetrics gauges;
  private final Health health;
  private final List<ChannelSettings> channels;

  public OperationRoutes(
      Wiring wiring, PrometheusMeterRegistry meters, List<ChannelSettings> channels) {
    this.channels = channels;
    catalog = wiring.catalog();
    health = wiring.health();
    this.meters = meters;
    gauges = new CatalogMetrics(catalog, meters, wiring.clock(), channels);
  }

  public List<Route> routes() {
    return List.of(
        new Route(
            "GET",
            "/healthz",
            Grant.Need.NOTHING,
            call -> Mono.just(Reply.json(Map.of("status", "alive")))),
        Route.get("/readyz", Grant.Need.NOTHING, Lane.PROBE, call -> readiness()),
        Route.get("/metrics", Grant.Need.READ, call -> metrics()),
        Route.get(
            "/api/v1/channels",
            Grant.Need.READ,
            call -> {
              call.allowing();
              return Reply.json(Map.of("channels", channelHealth(ReaderPool.API)));
            }),
        Route.get("/api/v1/whoami", Grant.Need.NOTHING, call -> Reply.json(call.grant())),
        Route.get(
            "/api/v1/openapi.yaml",
            Grant.Need.NOTHING,
            call -> resource("openapi.yaml", "application/yaml")),
        Route.get(
            "/api/v1/schemas/event.schema.json",
            Grant.Need.NOTHING,
            call -> resource("/events/event.schema.json", "application/json")),
        Route.get(
            "/api/v1/schemas/event.avsc",
            Grant.Need.NOTHING,
            call -> resource("/events/event.avsc", "application/json")),
        Route.get(
            "/api/v1/schemas/{fingerprint}",
            Grant.Need.NOTHING,
            call -> schema(call.path("fingerprint"))));
  }

  private static Reply schema(String fingerprint) {
    if (!fingerprint.matches("\\p{XDigit}{1,16}")) {
      throw new UserError(
          "a fingerprint is up to 16 hexadecimal digits, not " + Text.quote(fingerprint));
    }
    return Schemas.json(Long.parseUnsignedLong(fingerprint, 16))
        .map(json -> Reply.of("application/json", json.getBytes(UTF_8)))
        .orElseThrow(() -> HttpError.notFound("schema", fingerprint));
  }

  private Reply readiness() {
    // Asks a real question, so that a probe also finds a damaged file.
    catalog.read(ReaderPool.PROBE, Snapshot::positions);
    List<String> stuck = health.stuck();
    if (!stuck.isEmpty()) {
      throw new HttpError(
          503,
          "these stages make no progress: " + String.join(", ", stuck) + ". The log has the cause");
    }
    // A receiver's trouble is no reason to take this server out of service.
    List<String> failing =
        channelHealth(ReaderPool.PROBE).stream()
            .filter(ChannelHealth::failing)
            .map(ChannelHealth::name)
            .toList();
    return Reply.json(new Readiness("ready", failing));
  }

  private record Readiness(String status, List<String> failingChannels) {}

  private List<ChannelHealth> channelHealth(ReaderPool pool) {
    return catalog.read(pool, snapshot -> ChannelHealth.of(channels, snapshot));
  }

  private synchronized Reply metrics() {
    gauges.refresh();
    return Reply.of("text/plain; version=0.0.4; charset=utf-8", meters.scrape().getBytes(UTF_8));
  }

  private static Reply resource(String name, String type) {
    try (InputStream in = requireNonNull(OperationRoutes.class.getResourceAsStream(name))) {
      return Reply.of(type, in.readAllBytes());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
