package dev.benchstream.analyze.validity;

import dev.benchstream.analyze.stats.RunStatistics;
import dev.benchstream.schemas.Finding;
import dev.benchstream.schemas.Request;
import dev.benchstream.schemas.Workload;
import dev.benchstream.schemas.text.Text;
import java.util.Optional;

/** Whether the run had the concurrency that it is filed under. */
final class LoadRule {
  /** A closed loop always has a few requests between their end and the next one's start. */
  private static final double TOLERANCE = 0.1;

  private LoadRule() {}

  static Optional<Finding> check(Evidence run) {
    Workload workload = run.description().workload();
    Integer configured = workload.concurrency();
    // Beside a rate or a schedule, concurrency is only a cap.
    if (configured == null
        || workload.load() != Workload.Load.CONCURRENCY
        || workload.requestRate() != null
        || run.partial()) {
      return Optional.empty();
    }
    double least = configured * (1 - TOLERANCE);
    RunStatistics records = run.records();
    Long attempts = run.attempts();
    boolean tooFew = attempts != null && attempts < least;
    if (records == null || records.course().isEmpty()) {
      return !tooFew
          ? Optional.empty()
          : Optional.of(
              new Finding(
                  Finding.LOAD_NOT_REACHED,
                  Text.format(
                      "%d requests cannot reach concurrency %d. Send several times as many requests as the concurrency.",
                      attempts, configured)));
    }
    int peak = records.course().peakInFlight();
    String numbers = "Requests in flight had a peak " + peak + " of " + configured + " configured";
    boolean idles = run.description().plan().idlesByDesign() || records.multiTurn();
    // A request that is cancelled at once takes its slot for no measurable time.
    if (peak < least && peak >= least * (1 - cancelledShare(records)) && !tooFew) {
      return Optional.of(
          new Finding(
              "load_idles",
              numbers
                  + ", as some were cancelled on purpose. Compare only with runs of the same kind."));
    }
    if (peak < least && idles && !tooFew) {
      return Optional.of(
          new Finding(
              "load_idles",
              numbers
                  + ". Conversations, traces and ramps idle by design; compare only with runs of the same kind."));
    }
    if (peak < least) {
      return Optional.of(
          new Finding(
              Finding.LOAD_NOT_REACHED,
              numbers
                  + (tooFew
                      ? ". Send several times as many requests as the concurrency."
                      : ". The client may be the bottleneck; give it more workers or connections.")));
    }
    if (peak > configured * (1 + TOLERANCE) + 1 && !idles) {
      return Optional.of(
          new Finding(
              "load_exceeded",
              numbers
                  + ". Check the concurrency given for this run, and that its file holds only one run."));
    }
    return Optional.empty();
  }

  private static double cancelledShare(RunStatistics records) {
    return (double) records.count(Request.Outcome.CANCELLED)
        / Math.max(1, records.records() - records.warmup());
  }
}
