package dev.benchstream.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.benchstream.access.Grant;
import dev.benchstream.access.Tokens;
import dev.benchstream.http.Listener;
import dev.benchstream.http.Reply;
import dev.benchstream.http.Route;
import dev.benchstream.http.WebServer;
import dev.benchstream.server.TestServer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.test.StepVerifier;

class EventFeedTest {
  @Test
  void aConnectionThatGoesSilentIsGivenUpAndResumedFromTheLastId() {
    Route silentAfterOne =
        new Route(
            "GET",
            "/events",
            Grant.Need.NOTHING,
            call -> {
              String event =
                  "id: " + call.header("Last-Event-ID") + "x\nevent: verdict\ndata: {}\n\n";
              return Mono.just(
                  Reply.streamed(
                      "text/event-stream",
                      Flux.just((": alive\n\n" + event).getBytes(UTF_8)).concatWith(Flux.never())));
            });
    AtomicInteger lost = new AtomicInteger();
    try (WebServer web =
        new WebServer(
            Listener.of("127.0.0.1", 0, Tokens.load(null, Map.of()), null, null),
            List.of(silentAfterOne))) {
      EventFeed feed =
          new EventFeed(
              new ApiClient(web.url(), null, null),
              "/events",
              Duration.ofSeconds(4),
              lost::incrementAndGet);

      StepVerifier.create(feed.events().map(EventReader.Event::id))
          .expectNext("x", "xx")
          .thenCancel()
          .verify(TestServer.PATIENCE);
    }
    assertThat(lost).hasValue(1);
  }
}
