package dev.benchstream.ingest.find.part;

import dev.benchstream.ingest.file.SourceFile;
import dev.benchstream.ingest.record.LineChunks;
import dev.benchstream.ingest.record.RecordLine;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.Optional;

/** A run's per-request lines: aiperf's own file, or those that were cut out of another tool's. */
public record RecordFile(SourceFile file, String tool, RecordLine first) {
  /** When the first measured request in the file was sent. */
  Optional<Instant> firstMeasured() {
    if (!first.isWarmup()) {
      return first.sentAt();
    }
    try (InputStream in = file.openText()) {
      return new LineChunks(in)
          .stream()
              .flatMap(chunk -> chunk.read().records().stream())
              .filter(line -> !line.isWarmup())
              .findFirst()
              .flatMap(RecordLine::sentAt);
    } catch (IOException e) {
      return Optional.empty(); // Reported when the run is read.
    }
  }

  /** Of two copies, the one that was not cut short. */
  RecordFile fuller(RecordFile other) {
    boolean alike =
        file.size() == other.file.size()
            && file.size() > 0
            && file.name().equals(other.file.name());
    return alike || count() >= other.count() ? this : other;
  }

  private long count() {
    try (InputStream in = file.openText()) {
      return new LineChunks(in).stream().mapToLong(chunk -> chunk.read().records().size()).sum();
    } catch (IOException e) {
      return 0;
    }
  }
}
