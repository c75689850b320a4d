package dev.benchstream.cli;

import dev.benchstream.kafka.KafkaSettings;
import dev.benchstream.kafka.RawPublisher;
import dev.benchstream.schemas.RawRecord;

/**
 * Where {@code publish} sends raw records. Its methods throw {@link UserError} if records were not
 * taken.
 */
interface Destination extends AutoCloseable {
  /** For a dry run. */
  Destination NOWHERE = record -> {};

  /** May block, and may return before the record is safe. */
  void send(RawRecord record);

  /** Returns once everything sent so far is acknowledged. */
  default void flush() {}

  @Override
  default void close() {}

  static Destination kafka(KafkaSettings settings) {
    RawPublisher publisher = RawPublisher.connect(settings);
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
}
