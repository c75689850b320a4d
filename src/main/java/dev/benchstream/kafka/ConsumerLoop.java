package dev.benchstream.kafka;

import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import reactor.core.publisher.Flux;
import reactor.core.publisher.FluxSink;

/** What a consumer's thread does between subscription and cancellation. */
interface ConsumerLoop<T> extends AutoCloseable {
  Duration POLL = Duration.ofMillis(100);

  /** Takes about {@link #POLL} at most, and ends sooner if the thread is unparked. */
  void turn(FluxSink<T> sink);

  @Override
  void close();

  /** Starts a loop on a thread of its own for each subscriber. */
  static <T> Flux<T> run(
      Executor threads,
      String name,
      Supplier<ConsumerLoop<T>> loops,
      FluxSink.OverflowStrategy overflow) {
    return Flux.create(sink -> threads.execute(() -> drive(name, loops, sink)), overflow);
  }

  private static <T> void drive(String name, Supplier<ConsumerLoop<T>> loops, FluxSink<T> sink) {
    Thread thread = Thread.currentThread();
    thread.setName("benchstream-read-" + name);
    sink.onRequest(more -> LockSupport.unpark(thread)).onCancel(() -> LockSupport.unpark(thread));
    try (ConsumerLoop<T> loop = loops.get()) {
      while (!sink.isCancelled()) {
        loop.turn(sink);
      }
    } catch (RuntimeException e) {
      if (!sink.isCancelled()) {
        sink.error(e);
      }
    }
  }
}
