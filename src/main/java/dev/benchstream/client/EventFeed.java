package dev.benchstream.client;

import dev.benchstream.schemas.text.UserError;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.util.retry.Retry;

/** A server's event stream, resumed whenever its connection ends or goes silent. */
final class EventFeed {
  private static final Duration RECONNECT_AFTER = Duration.ofSeconds(1);

  private final ApiClient api;
  private final String path;
  private final Duration silence;
  private final Runnable lost;
  private volatile String lastId = "";
  private volatile boolean connected;

  EventFeed(ApiClient api, String path, Duration silence, Runnable lost) {
    this.api = api;
    this.path = path;
    this.silence = silence;
    this.lost = lost;
  }

  Flux<EventReader.Event> events() {
    return Flux.using(
            () -> new EventReader(api.stream(path, Map.of("Last-Event-ID", lastId))),
            EventFeed::read)
        .subscribeOn(Schedulers.boundedElastic())
        // A half-open connection never ends by itself, but it brings no heartbeats.
        .timeout(silence, Flux.empty())
        .filter(event -> !EventReader.HEARTBEAT.equals(event))
        .doOnNext(
            event -> {
              connected = true;
              lastId = Objects.requireNonNullElse(event.id(), lastId);
            })
        .concatWith(Mono.error(() -> new UserError(api.server() + " sent no events")))
        .retryWhen(
            Retry.fixedDelay(Long.MAX_VALUE, RECONNECT_AFTER)
                .filter(this::mayPass)
                .doBeforeRetry(
                    retry -> {
                      if (connected) {
                        connected = false;
                        lost.run();
                      }
                    }));
  }

  // A server that has never answered is more likely mistyped than restarting.
  private boolean mayPass(Throwable fault) {
    return !lastId.isEmpty()
        && fault instanceof UserError
        && !(fault instanceof ApiClient.Refused refused && refused.status() < 500);
  }

  private static Flux<EventReader.Event> read(EventReader reader) {
    return Flux.generate(
        sink -> {
          try {
            Optional.ofNullable(reader.nextOrHeartbeat())
                .ifPresentOrElse(sink::next, sink::complete);
          } catch (IOException broken) {
            sink.complete();
          }
        });
  }
}
