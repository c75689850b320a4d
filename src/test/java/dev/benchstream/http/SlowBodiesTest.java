package dev.benchstream.http;

import dev.benchstream.server.TestServer;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.test.StepVerifier;

class SlowBodiesTest {
  private static Flux<byte[]> eachSecond(int bytes) {
    return Flux.interval(Duration.ofSeconds(1)).map(tick -> new byte[bytes]);
  }

  private static void endsAfter(Duration time, int bytesPerSecond) {
    StepVerifier.withVirtualTime(() -> SlowBodies.limited(eachSecond(bytesPerSecond)).then())
        .expectSubscription()
        .expectNoEvent(time)
        .expectErrorMatches(fault -> fault instanceof HttpError error && error.status() == 408)
        .verify(TestServer.PATIENCE);
  }

  @Test
  void aTrickleIsEndedAfterHalfAMinute() {
    endsAfter(Duration.ofSeconds(30), 100);
  }

  @Test
  void aSteadyBodyIsEndedAfterAnHour() {
    endsAfter(Duration.ofHours(1), 4096);
  }
}
