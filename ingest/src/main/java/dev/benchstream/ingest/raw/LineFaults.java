package dev.benchstream.ingest.raw;

import dev.benchstream.ingest.record.RecordBatch;
import dev.benchstream.schemas.event.Rejection;
import dev.benchstream.schemas.run.Finding;
import dev.benchstream.schemas.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Turns the bad lines of a file's batches into rejections, except for a cut last line, which is a
 * finding.
 */
final class LineFaults {
  private static final int MAX_LISTED = 100;

  private final String file;
  private final Consumer<Rejection> rejected;
  private long linesBefore;
  private long count;
  private @Nullable Rejection perhapsLast;

  LineFaults(String file, Consumer<Rejection> rejected) {
    this.file = file;
    this.rejected = rejected;
  }

  void add(RecordBatch batch) {
    if (perhapsLast != null && batch.lastContentLine() > 0) {
      reject(perhapsLast);
      perhapsLast = null;
    }
    for (RecordBatch.Fault fault : batch.faults()) {
      Rejection rejection = new Rejection(file, linesBefore + fault.line(), fault.reason());
      if (fault.cut() && fault.line() == batch.lastContentLine()) {
        perhapsLast = rejection;
      } else {
        reject(rejection);
      }
    }
    linesBefore += batch.lineCount();
  }

  private void reject(Rejection rejection) {
    if (++count <= MAX_LISTED) {
      rejected.accept(rejection);
    }
  }

  List<Finding> finish() {
    List<Finding> findings = new ArrayList<>();
    if (count > MAX_LISTED) {
      rejected.accept(
          new Rejection(
              file,
              null,
              Text.count(count - MAX_LISTED, "more bad line") + ", which are not listed"));
    }
    if (count > 0) {
      findings.add(
          new Finding(
              "unreadable_lines",
              Text.count(count, "line") + " could not be read; see the rejections."));
    }
    if (perhapsLast != null) {
      findings.add(
          new Finding(
              Finding.TRUNCATED,
              "The records end in the middle of line "
                  + perhapsLast.line()
                  + ": the benchmark was killed or is still running, or the file was copied in part. The lines before it were read."));
    }
    return findings;
  }
}
