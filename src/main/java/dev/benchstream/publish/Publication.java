package dev.benchstream.publish;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.benchstream.ingest.find.FoundRun;
import dev.benchstream.ingest.find.FoundRuns;
import dev.benchstream.ingest.history.HistoryFile;
import dev.benchstream.schemas.event.Rejection;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/**
 * What became of the files that were to be published.
 *
 * @param firstRows the first row of some of their series
 * @param histories their rows are counted here, and not listed among the runs
 */
public record Publication(
    List<SentRun> runs,
    List<FoundRuns.Skipped> skipped,
    List<Rejection> rejected,
    List<HistoryFile.Imported> histories,
    @JsonIgnore List<SentRun> firstRows) {
  public Publication(
      List<SentRun> runs, List<FoundRuns.Skipped> skipped, List<Rejection> rejected) {
    this(runs, skipped, rejected, List.of(), List.of());
  }

  /** Those that anything was sent for, in order of name. */
  public List<String> clusters() {
    return Stream.concat(
            runs.stream().map(SentRun::cluster),
            histories.stream().map(HistoryFile.Imported::cluster))
        .distinct()
        .sorted()
        .toList();
  }

  public List<Filing> filings(String cluster) {
    return Stream.concat(runs.stream(), firstRows.stream())
        .filter(run -> run.cluster().equals(cluster))
        .limit(Filing.MOST)
        .map(Filing::of)
        .toList();
  }

  /** With the histories' rows. */
  public int count() {
    return runs.size() + (int) histories.stream().mapToLong(HistoryFile.Imported::runs).sum();
  }

  /** Told of each record that is handed over. */
  public interface Progress {
    /** {@code run} counts from 1; {@code bytes} are those of this record. */
    void sent(int run, int bytes);
  }

  /** Returns once the destination has acknowledged everything. */
  public static Publication send(
      FoundRuns finds, Destination destination, Clock clock, Progress progress) {
    List<SentRun> runs = new ArrayList<>();
    // Bad lines are reported from the threads that read them.
    List<Rejection> rejected = Collections.synchronizedList(new ArrayList<>(finds.rejections()));
    Destination watched =
        record -> {
          destination.send(record);
          progress.sent(runs.size() + 1, requireNonNull(record.value()).length);
        };
    for (FoundRun run : finds.runs()) {
      SentRun.send(run, watched, clock, rejected::add).ifPresent(runs::add);
    }
    finds
        .failures()
        .forEach(
            attempt -> SentRun.send(attempt, watched, clock, rejected::add).ifPresent(runs::add));
    destination.flush();
    return new Publication(List.copyOf(runs), finds.skipped(), List.copyOf(rejected));
  }
}
