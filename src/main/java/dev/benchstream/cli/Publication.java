package dev.benchstream.cli;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.benchstream.ingest.find.Finds;
import dev.benchstream.ingest.find.FoundRun;
import dev.benchstream.ingest.normalize.Normalizer;
import dev.benchstream.schemas.Description;
import dev.benchstream.schemas.Finding;
import dev.benchstream.schemas.Normalized;
import dev.benchstream.schemas.RawRecord;
import dev.benchstream.schemas.Rejection;
import dev.benchstream.schemas.RunEvent;
import dev.benchstream.schemas.Workload;
import dev.benchstream.schemas.text.Text;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Sends found runs to a destination, and keeps count. */
final class Publication {
  /**
   * A run that was sent, as the pipeline will see it.
   *
   * @param records per-request records
   */
  record Sent(
      String id,
      List<String> files,
      String tool,
      @JsonUnwrapped Workload workload,
      Map<String, String> labels,
      long records,
      long bytes,
      List<Finding> findings) {}

  private static final Duration PROGRESS_INTERVAL = Duration.ofMillis(200);

  private final List<Sent> sent = new ArrayList<>();
  // Bad lines are reported from the threads that read them.
  private final List<Rejection> rejected = Collections.synchronizedList(new ArrayList<>());
  private final Terminal terminal;
  private Instant lastDrawn = Instant.EPOCH;
  private long bytes;

  Publication(Terminal terminal) {
    this.terminal = terminal;
  }

  /** Returns once the destination has acknowledged everything. */
  void send(Finds finds, Destination destination) {
    rejected.addAll(finds.rejections());
    try {
      finds.runs().forEach(run -> send(run, destination, finds.runs().size()));
      destination.flush();
    } finally {
      draw("");
    }
  }

  private void send(FoundRun run, Destination destination, int runCount) {
    long before = bytes;
    RawRecord last = null;
    try (Stream<RawRecord> records = run.records(terminal.clock(), rejected::add).toStream(4)) {
      for (Iterator<RawRecord> each = records.iterator(); each.hasNext(); ) {
        last = each.next();
        destination.send(last);
        bytes += requireNonNull(last.value()).length;
        showProgress(runCount);
      }
    }
    // Reading the finish record back shows the run as the pipeline will.
    for (Normalized outcome :
        last == null ? List.<Normalized>of() : Normalizer.normalize(last, run.files().get(0))) {
      if (outcome instanceof RunEvent.Finished finished) {
        Description description = finished.description();
        sent.add(
            new Sent(
                finished.runId(),
                run.files(),
                description.tool(),
                description.workload(),
                description.labels(),
                requireNonNull(finished.records()),
                bytes - before,
                finished.findings()));
      } else if (outcome instanceof Rejection rejection) {
        rejected.add(rejection);
      }
    }
  }

  private void showProgress(int runCount) {
    Instant now = terminal.clock().instant();
    if (now.isAfter(lastDrawn.plus(PROGRESS_INTERVAL))) {
      lastDrawn = now;
      draw("run " + (sent.size() + 1) + " of " + runCount + ", " + megabytes(bytes));
    }
  }

  private void draw(String line) {
    if (terminal.interactive()) {
      terminal.err().print("\r\033[K" + line);
      terminal.err().flush();
    }
  }

  static String megabytes(long bytes) {
    return bytes < 100_000
        ? Text.format("%.1f kB", bytes / 1e3)
        : Text.format("%.1f MB", bytes / 1e6);
  }

  List<Sent> sent() {
    return sent;
  }

  List<Rejection> rejected() {
    return rejected;
  }
}
