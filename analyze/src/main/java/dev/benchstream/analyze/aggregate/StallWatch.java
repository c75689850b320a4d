package dev.benchstream.analyze.aggregate;

import dev.benchstream.schemas.run.Activity;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Tells when an arriving run has gone without a new request for longer than its own pace explains.
 * It goes by the server's clock, since the runner's may be wrong.
 */
final class StallWatch {
  private static final double LEAST_SECONDS = 15;

  /** Users who start together end together, so a whole latency may pass between two requests. */
  private static final double LATENCIES = 1.5;

  /** Random arrivals leave a gap of this many mean gaps once in 3,000. */
  private static final double MEAN_GAPS = 8;

  /** Older aiperf writes its lines only when it has this many. */
  private static final int FLUSHED_TOGETHER = 100;

  private long records;
  private Instant deadline = Instant.MAX;
  private boolean stalled;

  /** Whether the run is stalled now that it has this many records. */
  boolean observe(long received, @Nullable Activity soFar, Instant now) {
    if (received != records) {
      records = received;
      deadline = soFar == null ? Instant.MAX : now.plus(patience(soFar));
    }
    stalled = now.isAfter(deadline);
    return stalled;
  }

  /** Whether the run has stalled since it was last observed. */
  boolean isDue(Instant now) {
    return !stalled && now.isAfter(deadline);
  }

  private Duration patience(Activity soFar) {
    double meanGap = soFar.seconds() / Math.max(1, soFar.requests());
    double gaps = records % FLUSHED_TOGETHER == 0 ? LATENCIES * FLUSHED_TOGETHER : MEAN_GAPS;
    double latency = soFar.requestLatency() == null ? 0 : soFar.requestLatency().p99() / 1e3;
    double pace = gaps * meanGap;
    double seconds = Math.max(LEAST_SECONDS, Math.max(LATENCIES * latency, pace));
    return Duration.ofSeconds((long) Math.min(seconds, Integer.MAX_VALUE));
  }
}
