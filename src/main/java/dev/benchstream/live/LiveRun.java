package dev.benchstream.live;

import static java.util.Objects.requireNonNull;

import dev.benchstream.ingest.find.FoundRun;
import dev.benchstream.ingest.raw.RunEncoder;
import dev.benchstream.publish.Destination;
import dev.benchstream.publish.RunKey;
import dev.benchstream.publish.SentRun;
import dev.benchstream.schemas.event.RawRecord;
import dev.benchstream.schemas.event.Rejection;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A run whose lines are sent as they are written. It is of no use once a send has failed. */
final class LiveRun {
  /** Far below the server's timeout for silent runs. */
  private static final Duration HEARTBEAT = Duration.ofMinutes(1);

  private final Path file;
  private final Tail tail;
  private final RunEncoder encoder;
  private final Clock clock;
  private final List<Rejection> rejected = new ArrayList<>();
  private Instant announced;
  private long bytes;

  private LiveRun(FoundRun run, Path file, Clock clock) {
    this.file = file;
    this.clock = clock;
    tail = new Tail(file);
    encoder = run.encoder(clock, rejected::add);
    announced = clock.instant();
  }

  /** Empty unless the run's requests are in a plain JSONL file of aiperf's. */
  static Optional<LiveRun> of(FoundRun run, Clock clock) {
    return run.files().stream()
        .filter(name -> name.endsWith(".jsonl"))
        .map(Path::of)
        .filter(
            file ->
                RunKey.ofFirst(new Tail(file).lines())
                    .filter(key -> key.runId(run.cluster()).equals(run.id()))
                    .isPresent())
        .findFirst()
        .map(file -> new LiveRun(run, file, clock));
  }

  Path file() {
    return file;
  }

  long requests() {
    return encoder.requests();
  }

  List<Rejection> rejected() {
    return rejected;
  }

  /** Sends what is new. False if the file has been deleted or recreated. */
  boolean advance(Destination destination) {
    for (byte[] lines = tail.lines(); lines.length > 0; lines = tail.lines()) {
      send(encoder.lines(lines), destination);
    }
    if (!clock.instant().isBefore(announced.plus(HEARTBEAT))) {
      announced = clock.instant();
      encoder.start().ifPresent(destination::send);
    }
    return !tail.isReplaced();
  }

  /** Ends the run as one whose summary never came. */
  Optional<SentRun> abandon(Destination destination) {
    send(encoder.lines(tail.rest()), destination);
    encoder.note(RunEncoder.NO_SUMMARY);
    Optional<RawRecord> finish = encoder.finish(null);
    send(finish.stream().toList(), destination);
    return finish.flatMap(
        record -> SentRun.of(record, List.of(file.toString()), bytes, rejected::add));
  }

  private void send(List<RawRecord> records, Destination destination) {
    for (RawRecord record : records) {
      destination.send(record);
      bytes += requireNonNull(record.value()).length;
    }
  }
}
