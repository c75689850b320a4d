package dev.benchstream.publish;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.benchstream.ingest.find.FailedAttempt;
import dev.benchstream.ingest.find.FoundRun;
import dev.benchstream.ingest.normalize.Normalizer;
import dev.benchstream.schemas.event.Normalized;
import dev.benchstream.schemas.event.RawRecord;
import dev.benchstream.schemas.event.Rejection;
import dev.benchstream.schemas.event.RunEvent;
import dev.benchstream.schemas.run.Description;
import dev.benchstream.schemas.run.Finding;
import dev.benchstream.schemas.run.Summary;
import dev.benchstream.schemas.run.Workload;
import java.time.Clock;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A run that was sent, as the pipeline will see it.
 *
 * @param records per-request records
 */
public record SentRun(
    String id,
    @JsonIgnore String cluster,
    List<String> files,
    String tool,
    @JsonUnwrapped Workload workload,
    Map<String, String> labels,
    long records,
    long bytes,
    List<Finding> findings,
    @JsonIgnore @Nullable Summary summary) {

  /** Hands over each of a run's records. Empty if the pipeline will make no run of them. */
  public static Optional<SentRun> send(
      FoundRun run, Destination destination, Clock clock, Consumer<Rejection> rejected) {
    long bytes = 0;
    RawRecord last = null;
    try (Stream<RawRecord> records = run.records(clock, rejected).toStream(4)) {
      for (Iterator<RawRecord> each = records.iterator(); each.hasNext(); ) {
        last = each.next();
        destination.send(last);
        bytes += requireNonNull(last.value()).length;
      }
    }
    return last == null ? Optional.empty() : of(last, run.files(), bytes, rejected);
  }

  /** Hands over the one record of a benchmark that left no result. */
  public static Optional<SentRun> send(
      FailedAttempt attempt, Destination destination, Clock clock, Consumer<Rejection> rejected) {
    RawRecord finish = attempt.toRecord(clock);
    destination.send(finish);
    return of(finish, List.of(attempt.folder()), requireNonNull(finish.value()).length, rejected);
  }

  /** Reads a finish record back, as the pipeline will. */
  public static Optional<SentRun> of(
      RawRecord finish, List<String> files, long bytes, Consumer<Rejection> rejected) {
    for (Normalized outcome : Normalizer.normalize(finish, files.get(0))) {
      if (outcome instanceof RunEvent.Finished run) {
        Description description = run.description();
        return Optional.of(
            new SentRun(
                run.runId(),
                description.cluster(),
                files,
                description.tool(),
                description.workload(),
                description.labels(),
                requireNonNull(run.records()),
                bytes,
                run.findings(),
                run.summary()));
      } else if (outcome instanceof Rejection rejection) {
        rejected.accept(rejection);
      }
    }
    return Optional.empty();
  }
}
