package dev.benchstream.live;

import dev.benchstream.publish.Destination;
import dev.benchstream.schemas.event.RawRecord;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A destination that connects when there is something to send, and again after it has been closed.
 */
final class LazyDestination implements Destination {
  private final Supplier<Destination> connect;
  private @Nullable Destination connected;

  LazyDestination(Supplier<Destination> connect) {
    this.connect = connect;
  }

  @Override
  public void send(RawRecord record) {
    if (connected == null) {
      connected = connect.get();
    }
    connected.send(record);
  }

  @Override
  public void flush() {
    if (connected != null) {
      connected.flush();
    }
  }

  @Override
  public void close() {
    if (connected != null) {
      connected.close();
      connected = null;
    }
  }
}
