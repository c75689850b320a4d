package dev.benchstream.ingest.raw;

import dev.benchstream.ingest.read.format.Period;
import dev.benchstream.ingest.read.format.ReportedRun;
import dev.benchstream.ingest.record.RecordLine;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.metric.Stat;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Enough about a run's requests to tell whether a summary is theirs. */
final class Tally {
  private static final double CSV_ROUNDING = 0.0051;

  private @Nullable Instant earliest;
  private double latencySum;
  private long successes;

  void add(RecordLine line) {
    Instant sent = line.sentAt().orElse(null);
    if (line.isWarmup()) {
      return;
    }
    if (earliest == null || (sent != null && sent.isBefore(earliest))) {
      earliest = sent;
    }
    if (line.succeeded() && !Double.isNaN(line.latency())) {
      latencySum += line.latency();
      successes++;
    }
  }

  /** A rerun replaces the records at its start, but the summary only at its end. */
  boolean isNewerThan(ReportedRun summary) {
    Period period = summary.period();
    if (period == null || earliest == null || period.lagOf(earliest).isPresent()) {
      return false;
    }
    // Clocks can be wrong, but two runs do not agree to nine digits.
    Double mean = summary.figure(Metric.REQUEST_LATENCY, Stat.AVG);
    if (mean == null || successes == 0) {
      return mean != null || successes > 0;
    }
    boolean rounded = summary.summary() != null && summary.summary().rounded();
    return Math.abs(latencySum / successes - mean) > (rounded ? CSV_ROUNDING : 1e-9 * mean);
  }
}
