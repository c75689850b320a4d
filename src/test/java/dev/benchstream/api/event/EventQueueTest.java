package dev.benchstream.api.event;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchstream.server.TestServer;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Sinks;
import reactor.test.StepVerifier;

class EventQueueTest {
  private final Sinks.Many<Integer> events = Sinks.many().multicast().directBestEffort();
  private final Sinks.Empty<Integer> replay = Sinks.empty();
  private final AtomicInteger cutOff = new AtomicInteger();

  private StepVerifier.Step<Integer> whileReplaying(int count) {
    return StepVerifier.create(
            EventQueue.filledFrom(
                events.asFlux(),
                3,
                cutOff::incrementAndGet,
                fresh -> replay.asMono().concatWith(fresh)))
        .then(() -> IntStream.range(0, count).forEach(events::tryEmitNext))
        .then(replay::tryEmitEmpty)
        .then(() -> events.tryEmitNext(99));
  }

  @Test
  void whatComesDuringAReplayFollowsIt() {
    whileReplaying(3).expectNext(0, 1, 2, 99).thenCancel().verify(TestServer.PATIENCE);

    assertThat(cutOff).hasValue(0);
    assertThat(events.currentSubscriberCount()).isZero();
  }

  @Test
  void anOverflowDuringAReplayEndsTheStreamRatherThanLeaveAGap() {
    whileReplaying(5).expectNext(0, 1, 2).expectComplete().verify(TestServer.PATIENCE);

    assertThat(cutOff).hasValue(1);
  }
}
