package dev.benchstream.kafka;

import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import reactor.core.publisher.FluxSink;

/** The records that a source has emitted and that are not committed yet. Made on its thread. */
final class InFlight {
  private final Thread reader = Thread.currentThread();
  private final long mostBytes;
  private final AtomicLong bytes = new AtomicLong();
  private final AtomicLong records = new AtomicLong();

  InFlight(long mostBytes) {
    this.mostBytes = mostBytes;
  }

  /** Whether another batch is wanted and has room; if not, waits briefly for that to change. */
  boolean admits(FluxSink<?> sink) {
    if (sink.requestedFromDownstream() > 0 && bytes.get() < mostBytes) {
      return true;
    }
    LockSupport.parkNanos(ConsumerLoop.POLL.toNanos());
    return false;
  }

  /** Returns what gives the room back. */
  Runnable add(List<Message> messages) {
    long size = messages.stream().mapToLong(Message::bytes).sum();
    int count = messages.size();
    bytes.addAndGet(size);
    records.addAndGet(count);
    return () -> {
      bytes.addAndGet(-size);
      records.addAndGet(-count);
      LockSupport.unpark(reader);
    };
  }

  long records() {
    return records.get();
  }
}
