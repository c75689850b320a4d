package dev.benchstream.publish;

import dev.benchstream.client.ApiClient;
import dev.benchstream.kafka.RawPublisher;
import dev.benchstream.schemas.event.RawRecord;

/** Where raw records go. Its methods throw {@link UserError} if records were not taken. */
public interface Destination extends AutoCloseable {
  /** For a dry run. */
  Destination NOWHERE = record -> {};

  /** May block, and may return before the record is safe. */
  void send(RawRecord record);

  /** Returns once everything sent so far is acknowledged. */
  default void flush() {}

  @Override
  default void close() {}

  /** Closing it closes the publisher. */
  static Destination kafka(RawPublisher publisher) {
    return new Destination() {
      @Override
      public void send(RawRecord record) {
        publisher.send(record);
      }

      @Override
      public void flush() {
        publisher.flush();
      }

      @Override
      public void close() {
        publisher.close();
      }
    };
  }

  /** Takes each run's records in the order in which {@link RunEncoder} makes them. */
  static Destination server(ApiClient client) {
    return new ServerDestination(client);
  }
}
