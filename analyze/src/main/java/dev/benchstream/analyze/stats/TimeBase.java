package dev.benchstream.analyze.stats;

import dev.benchstream.schemas.event.Request;
import java.time.Duration;

/** The measured requests of a run whose stamps count from the same origin. */
final class TimeBase {
  /** A stream's closing message follows its last content much sooner than this. */
  private static final long LONGEST_CLOSING_NANOS = Duration.ofSeconds(10).toNanos();

  private final RequestTimeline timeline = new RequestTimeline();
  private long requests;
  private long firstServed = Long.MAX_VALUE;
  private long lastServed = Long.MIN_VALUE;

  void add(Request request, long start, long end) {
    requests++;
    Double latency = request.requestLatency();
    if (request.outcome() != Request.Outcome.OK || latency == null) {
      timeline.add(request, start, end);
      return;
    }
    // The tools end a run at its last content, not at the stream's closing message.
    long served = start + Math.round(latency * 1e6);
    firstServed = Math.min(firstServed, start);
    lastServed = Math.max(lastServed, served);
    // Latency is timed on a steady clock, so an end that is far later has a step of the clock in
    // it.
    timeline.add(request, start, end - served > LONGEST_CLOSING_NANOS ? served : end);
  }

  RequestTimeline timeline() {
    return timeline;
  }

  long requests() {
    return requests;
  }

  /** The span of the successes; 0 if there is none. */
  double servedSeconds() {
    return lastServed > firstServed ? (lastServed - firstServed) / 1e9 : 0;
  }
}
