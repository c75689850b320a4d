package dev.benchstream.analyze.aggregate;

import dev.benchstream.analyze.stats.RunStatistics;
import dev.benchstream.analyze.stats.Traffic;
import dev.benchstream.schemas.event.Request;
import dev.benchstream.schemas.metric.Distribution;
import dev.benchstream.schemas.metric.Metric;
import dev.benchstream.schemas.run.Description;
import dev.benchstream.schemas.run.Finding;
import dev.benchstream.schemas.text.Text;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A clock that stepped within a run, or requests stamped 0, and how to undo their effect. */
final class ClockFault {
  private static final List<Metric> THROUGHPUTS =
      List.of(
          Metric.REQUEST_THROUGHPUT,
          Metric.INPUT_TOKEN_THROUGHPUT,
          Metric.OUTPUT_TOKEN_THROUGHPUT,
          Metric.TOTAL_TOKEN_THROUGHPUT,
          Metric.GOODPUT);

  /** A trace or a conversation may idle for this long by design. */
  private static final double LONGEST_PLANNED_PAUSE_SECONDS = 6 * 3600;

  /** A tool that timed the run on a steady clock agrees this well, and keeps its figures. */
  private static final double AGREEMENT = 0.05;

  private final RunStatistics statistics;
  private final Traffic traffic;

  private ClockFault(RunStatistics statistics) {
    this.statistics = statistics;
    traffic = statistics.traffic();
  }

  static Optional<ClockFault> in(RunStatistics statistics, Description description) {
    if (statistics.timeline().isEmpty()) {
      return Optional.empty();
    }
    Traffic traffic = statistics.traffic();
    boolean idles = description.plan().idlesByDesign() || statistics.multiTurn();
    boolean stepped =
        traffic.stretches().size() > 1
            && (!idles || traffic.steppedSeconds() > LONGEST_PLANNED_PAUSE_SECONDS);
    return stepped || statistics.strayStamps() > 0
        ? Optional.of(new ClockFault(statistics))
        : Optional.empty();
  }

  Finding finding() {
    String fault =
        traffic.stretches().size() > 1
            ? "The requests' timestamps jump by "
                + Text.number(traffic.steppedSeconds())
                + " s with nothing in flight: the clock stepped, or the client was paused"
            : "The timestamp of "
                + Text.count(statistics.strayStamps(), "request")
                + " is 0, or decades before the others";
    return new Finding(
        "clock_stepped",
        fault
            + ". Throughput is taken over the "
            + Text.number(traffic.seconds())
            + " s that remain. Check the client's clock, and let it settle before a run.");
  }

  /** Rescales the throughputs of one source, if that took the fault for part of the run. */
  void correct(Map<Metric, Distribution> metrics) {
    Distribution reported = metrics.get(Metric.REQUEST_THROUGHPUT);
    if (reported == null || reported.avg() == null || reported.avg() <= 0) {
      return;
    }
    long replies = statistics.count(Request.Outcome.OK) + statistics.count(Request.Outcome.EMPTY);
    double factor = replies / traffic.seconds() / reported.avg();
    if (!Double.isFinite(factor) || factor < 1 + AGREEMENT) {
      return;
    }
    for (Metric metric : THROUGHPUTS) {
      metrics.computeIfPresent(
          metric,
          (unused, old) ->
              old.avg() == null ? null : Distribution.scalar(metric, factor * old.avg()));
    }
    metrics.put(
        Metric.BENCHMARK_DURATION,
        Distribution.scalar(Metric.BENCHMARK_DURATION, traffic.seconds()));
  }

  /**
   * Stamps alone cannot tell a step forwards from one back, so the run begins with the stretch that
   * is nearest to the start that its files name. A lone request is a bad stamp, not a beginning.
   */
  Instant start(@Nullable Instant named) {
    return traffic.stretches().stream()
        .filter(stretch -> stretch.requests() > 1)
        .map(stretch -> Instant.EPOCH.plusNanos(stretch.firstSent()))
        .min(
            Comparator.comparing(
                start -> Duration.between(named == null ? Instant.EPOCH : named, start).abs()))
        .orElse(statistics.timeline().start());
  }
}
