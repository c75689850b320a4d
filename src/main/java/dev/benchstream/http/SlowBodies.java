package dev.benchstream.http;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import reactor.core.publisher.Flux;

/** Ends a body that trickles in, so that its sender cannot hold a place or memory for ever. */
final class SlowBodies {
  private static final Duration PERIOD = Duration.ofSeconds(30);
  private static final long LEAST_BYTES = 64 << 10;
  private static final Duration LONGEST = Duration.ofHours(1);

  private SlowBodies() {}

  static Flux<byte[]> limited(Flux<byte[]> body) {
    return Flux.defer(
        () -> {
          AtomicLong bytes = new AtomicLong();
          Flux<byte[]> tooSlow =
              Flux.interval(PERIOD)
                  .filter(
                      tick ->
                          bytes.getAndSet(0) < LEAST_BYTES
                              || PERIOD.multipliedBy(tick + 1).compareTo(LONGEST) >= 0)
                  .flatMap(
                      tick ->
                          Flux.error(
                              new HttpError(
                                  408,
                                  "the body came too slowly: it must bring 64 KiB every 30 s, and end within an hour")));
          return body.doOnNext(chunk -> bytes.addAndGet(chunk.length)).takeUntilOther(tooSlow);
        });
  }
}
