package dev.benchstream.api.event;

import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Function;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Sinks;

/** One subscriber's events that are waiting, which may be before it has begun to take them. */
final class EventQueue {
  private EventQueue() {}

  /**
   * Starts queueing, and then runs {@code reader} on the queue. When that is full, the stream is
   * cut off: to drop an event and go on would move the subscriber's bookmark past it.
   */
  static <T, R> Flux<R> filledFrom(
      Flux<T> source, int most, Runnable cutOff, Function<Flux<T>, Flux<R>> reader) {
    return Flux.defer(
        () -> {
          Sinks.Many<T> queue =
              Sinks.many().unicast().onBackpressureBuffer(new LinkedBlockingQueue<>(most));
          Disposable filling =
              source
                  .map(queue::tryEmitNext)
                  .filter(result -> result.isFailure() && result != Sinks.EmitResult.FAIL_CANCELLED)
                  .next()
                  .subscribe(
                      full -> {
                        queue.tryEmitComplete();
                        cutOff.run();
                      });
          return reader.apply(queue.asFlux()).doFinally(end -> filling.dispose());
        });
  }
}
