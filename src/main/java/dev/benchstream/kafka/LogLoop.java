package dev.benchstream.kafka;

import java.util.List;
import java.util.Set;
import reactor.core.publisher.FluxSink;

/** Follows one-partition topics outside any group, so a commit only makes room. */
final class LogLoop implements ConsumerLoop<Batch> {
  private final LogReader reader;
  private final InFlight inFlight;

  LogLoop(LogReader reader, long mostBytes) {
    this.reader = reader;
    inFlight = new InFlight(mostBytes);
  }

  @Override
  public void turn(FluxSink<Batch> sink) {
    if (inFlight.admits(sink)) {
      List<Message> messages = reader.poll(POLL);
      Runnable release = inFlight.add(messages);
      sink.next(new Batch(messages, Set.of(), List.of(), null, unused -> release.run()));
    }
  }

  @Override
  public void close() {
    reader.close();
  }
}
