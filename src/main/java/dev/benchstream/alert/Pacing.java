package dev.benchstream.alert;

import dev.benchstream.alert.channel.Attempt;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.DoubleSupplier;
import java.util.function.Function;
import reactor.core.publisher.Mono;

/**
 * How long delivery waits, and how.
 *
 * @param timeout for connecting and getting an answer
 * @param jitter numbers from 0 to 1
 */
record Pacing(Duration timeout, Function<Duration, Mono<Void>> timer, DoubleSupplier jitter) {
  static final Pacing REAL =
      new Pacing(
          Duration.ofSeconds(15),
          wait -> Mono.delay(wait).then(),
          () -> ThreadLocalRandom.current().nextDouble());

  private static final Duration LONGEST_RETRY_AFTER = Duration.ofHours(1);

  Mono<Void> pause(Duration wait) {
    return wait.isZero() ? Mono.empty() : Mono.defer(() -> timer.apply(wait));
  }

  /** The wait after a post's n-th failure, counting from 1. */
  Duration backOff(long failures, Attempt reply) {
    double doubled = Math.pow(2, failures - 1.0);
    double seconds =
        switch (reply.kind()) {
          case MISCONFIGURED -> Math.min(30 * doubled, 600);
          case REFUSED -> Math.min(5 * doubled, 300);
          case UNAVAILABLE, DELIVERED -> Math.min(doubled, 60);
        };
    Duration own = Duration.ofMillis(Math.round(seconds * 500 * (1 + jitter.getAsDouble())));
    Duration asked = Collections.min(List.of(reply.retryAfter(), LONGEST_RETRY_AFTER));
    return Collections.max(List.of(own, asked));
  }
}
