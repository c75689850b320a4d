package dev.benchstream.analyze.soundness;

import static java.util.Objects.requireNonNull;

import dev.benchstream.analyze.stats.RunStatistics;
import dev.benchstream.analyze.stats.Traffic;
import dev.benchstream.schemas.event.Request;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.metric.SoundnessFigure;
import dev.benchstream.schemas.run.Finding;
import dev.benchstream.schemas.run.Workload;
import dev.benchstream.schemas.text.Text;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Whether the run had the concurrency that it is filed under. */
final class LoadRule {
  /** A closed loop always has a few requests between their end and the next one's start. */
  private static final double TOLERANCE = 0.1;

  /**
   * Shares of the concurrency: below the first a run gets a warning, below the second it is
   * invalid.
   */
  private static final double WELL_HELD = 0.8;

  private static final double BARELY_HELD = 0.5;

  /** With fewer requests for each slot, a run is mostly its opening burst and its drain. */
  private static final int LEAST_ROUNDS = 2;

  private static final int LEAST_ROUNDS_WITH_DRAIN = 5;

  private LoadRule() {}

  static Optional<Finding> check(RunFacts run) {
    Workload workload = run.description().workload();
    Integer configured = workload.concurrency();
    // Beside a rate or a schedule, concurrency is only a cap.
    if (configured == null
        || workload.load() != Workload.Load.CONCURRENCY
        || workload.requestRate() != null
        || run.partial()) {
      return Optional.empty();
    }
    return peak(run, configured).or(() -> held(run, configured));
  }

  private static Optional<Finding> peak(RunFacts run, int configured) {
    double least = configured * (1 - TOLERANCE);
    Long attempts = run.attempts();
    boolean tooFew = attempts != null && attempts < least;
    Traffic traffic = run.traffic();
    // A tool's own peak counts only the requests that succeeded.
    Double told = mostlySucceeded(run) ? run.figure(SoundnessFigure.PEAK_IN_FLIGHT) : null;
    if (traffic == null && (told == null || told >= least)) {
      return !tooFew
          ? Optional.empty()
          : Optional.of(
              new Finding(
                  Finding.LOAD_NOT_REACHED,
                  Text.format(
                      "%d requests cannot reach concurrency %d. Send several times as many requests as the concurrency.",
                      attempts, configured)));
    }
    int peak = traffic != null ? traffic.peakInFlight() : requireNonNull(told).intValue();
    String numbers = "Requests in flight had a peak " + peak + " of " + configured + " configured";
    boolean idles = idles(run);
    // A request that is cancelled at once takes its slot for no measurable time.
    if (peak < least && peak >= least * (1 - cancelledShare(run.records())) && !tooFew) {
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

  /** A slow client starts all its requests together, and then falls behind. */
  private static Optional<Finding> held(RunFacts run, int configured) {
    Traffic traffic = run.traffic();
    Long attempts = run.attempts();
    Double mean = traffic != null ? Double.valueOf(traffic.meanInFlight()) : littlesLaw(run);
    if (mean == null
        || attempts == null
        || attempts < (long) configured * (traffic != null ? LEAST_ROUNDS : LEAST_ROUNDS_WITH_DRAIN)
        || idles(run)
        || !mostlySucceeded(run)) {
      return Optional.empty();
    }
    boolean barely = mean < BARELY_HELD * configured;
    // A summary's mean includes the drain, which one long reply can stretch, so it only warns.
    if (!barely && !(traffic != null && mean < WELL_HELD * configured)) {
      return Optional.empty();
    }
    return Optional.of(
        new Finding(
            barely && traffic != null ? Finding.LOAD_NOT_REACHED : "load_not_held",
            Text.format(
                "Requests in flight averaged %s of %d configured. %sThe client may be the bottleneck; give it more workers or connections.",
                Text.number(mean),
                configured,
                run.requests().failed() == null
                    ? "Check the tool's output for failures, which its result leaves out. "
                    : "")));
  }

  private static @Nullable Double littlesLaw(RunFacts run) {
    Double throughput = run.average(Metric.REQUEST_THROUGHPUT);
    Double latency = run.meanLatencyMillis();
    return throughput == null || latency == null ? null : throughput * latency / 1e3;
  }

  private static boolean idles(RunFacts run) {
    return run.description().plan().idlesByDesign()
        || (run.records() != null && run.records().multiTurn());
  }

  // The time that other requests took is often not recorded.
  private static boolean mostlySucceeded(RunFacts run) {
    Long ok = run.requests().ok();
    Long attempts = run.attempts();
    return ok != null && attempts != null && ok >= (1 - TOLERANCE / 2) * attempts;
  }

  private static double cancelledShare(@Nullable RunStatistics records) {
    return records == null
        ? 0
        : (double) records.count(Request.Outcome.CANCELLED)
            / Math.max(1, records.records() - records.warmup());
  }
}
