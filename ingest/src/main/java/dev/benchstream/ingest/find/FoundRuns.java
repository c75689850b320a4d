package dev.benchstream.ingest.find;

import dev.benchstream.ingest.file.SkippedFiles;
import dev.benchstream.ingest.file.SourceFile;
import dev.benchstream.ingest.file.Spool;
import dev.benchstream.schemas.event.Rejection;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/** The outcome of a search. Its runs can be read until it is closed. */
public final class FoundRuns implements AutoCloseable {
  /** A file that is not part of any run, and was not meant to be. */
  public record Skipped(String file, String reason) {}

  /** A file that was given by its own path, and is no tool's result. It may be a history. */
  public record Named(SourceFile file, FindOptions said) {}

  private final List<FoundRun> runs;
  private final List<Named> others;
  private final List<FailedAttempt> attempts;
  private final List<FailedAttempt> failures;
  private final SkippedFiles ledger;
  private final Spool spool;

  FoundRuns(
      List<FoundRun> runs,
      List<FailedAttempt> attempts,
      List<FailedAttempt> failures,
      List<Named> others,
      SkippedFiles ledger,
      Spool spool) {
    this.others = others;
    this.attempts = attempts;
    this.runs = runs;
    this.failures = failures;
    this.ledger = ledger;
    this.spool = spool;
  }

  /** In order of benchmark time. */
  public List<FoundRun> runs() {
    return runs;
  }

  /** The folders in which a benchmark was started, and left no result. */
  public List<FailedAttempt> attempts() {
    return attempts;
  }

  /** The failed runs to publish: the attempts whose series is known, and all that jobs recorded. */
  public List<FailedAttempt> failures() {
    return failures;
  }

  /** These are among the {@link #skipped} too. */
  public List<Named> others() {
    return others;
  }

  /** Of whole files. Bad lines turn up when their run is read. */
  public List<Rejection> rejections() {
    return ledger.rejections();
  }

  public List<Skipped> skipped() {
    return ledger.skipped().stream()
        .map(each -> new Skipped(each.getKey(), each.getValue()))
        .toList();
  }

  @Override
  public void close() {
    try {
      spool.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
