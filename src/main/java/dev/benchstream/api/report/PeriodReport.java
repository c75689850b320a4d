package dev.benchstream.api.report;

import dev.benchstream.analyze.capacity.SweepCost;
import dev.benchstream.analyze.link.Link;
import dev.benchstream.analyze.owner.Ownership;
import dev.benchstream.analyze.problem.ProblemCost;
import dev.benchstream.schemas.problem.Problem;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What has happened since a time, and what needs someone now.
 *
 * @param runs those of the period, in {@code series} series
 * @param stillOpen every active problem, whenever it opened
 * @param waivers those that ended in the period, or will within a week
 * @param costs of the sweeps that ran in the period, on GPUs that have a price
 * @param links to the problems' commits and jobs, and to tickets
 */
public record PeriodReport(
    Instant since,
    Instant until,
    int runs,
    int series,
    Section<ProblemLine> opened,
    Section<ProblemLine> closed,
    Section<ProblemLine> stillOpen,
    Section<Tests> gains,
    Section<Waivers> waivers,
    Section<Tests> silent,
    Section<Tests> noisy,
    Section<Tests> unsound,
    Section<SweepCost> costs,
    List<Link> links) {

  /** The first of {@code total} items. */
  public record Section<T>(int total, List<T> items) {
    private static final int MOST = 200;

    public static <T> Section<T> of(List<T> all) {
      return new Section<>(all.size(), all.stream().limit(MOST).toList());
    }
  }

  /** {@code opened} is the time of the run that confirmed it. */
  public record ProblemLine(
      Problem problem,
      String scope,
      Instant opened,
      @Nullable Instant closed,
      Ownership ownership,
      @Nullable ProblemCost cost) {}

  /**
   * Series of one model and cluster of which the same is true.
   *
   * @param time with {@code commit}, {@code run} and {@code what}: of the most telling one
   */
  public record Tests(
      String scope,
      List<String> series,
      @Nullable String run,
      @Nullable Instant time,
      @Nullable String commit,
      String what) {}

  /** The waivers that one request made, one for each series of a problem. */
  public record Waivers(
      List<String> decisions,
      String ticket,
      double boundPercent,
      Instant expires,
      String author,
      String reason) {}
}
