package dev.benchstream.analyze.job;

import dev.benchstream.analyze.detect.Wording;
import dev.benchstream.analyze.loss.Hold;
import dev.benchstream.analyze.series.Sweeps;
import dev.benchstream.schemas.job.Job;
import dev.benchstream.schemas.job.Worker;
import dev.benchstream.schemas.run.Ids;
import dev.benchstream.schemas.verdict.Comparison;
import dev.benchstream.schemas.verdict.Ruling;
import dev.benchstream.schemas.verdict.Series;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Turns doubts into the fewest runs that would settle them. */
public final class RerunPlan {
  /** A sweep's points share their job's noise, so more of them would add little. */
  public static final int POINTS = 3;

  /** How often one series is run again for one commit. */
  private static final int MOST_ROUNDS = 3;

  private static final Comparator<Doubt> WORST_FIRST =
      Comparator.comparing((Doubt doubt) -> doubt.loss() == null || !Wording.isErrors(doubt.loss()))
          .thenComparing(Doubt::loss, Dispatch.LARGEST_FIRST)
          .thenComparing(doubt -> doubt.series().id());

  private RerunPlan() {}

  /**
   * The job that some doubts of one origin call for, or its new version; empty if they have the one
   * that they need.
   *
   * @param earlier the reruns of their sweep and commit, the oldest first
   * @param runsRead how far the runs topic has got
   */
  public static Optional<Job> of(
      List<Doubt> doubts, List<Job> earlier, List<Worker> workers, long runsRead, Instant now) {
    Doubt any = doubts.get(0);
    Job unbegun =
        earlier.stream()
            .filter(job -> job.state().active() && job.runs() == 0 && job.order().author() == null)
            .findFirst()
            .orElse(null);
    List<Job> others = earlier.stream().filter(job -> !job.equals(unbegun)).toList();
    List<Doubt> open = doubts.stream().filter(doubt -> isOpen(doubt, others)).toList();
    if (open.isEmpty()) {
      return Optional.empty();
    }
    List<Doubt> chosen = telling(runnable(open, workers));
    List<Series> points = chosen.stream().map(Doubt::series).toList();
    if (unbegun != null
        && unbegun.order().points().equals(points)
        && open.stream().allMatch(doubt -> doubt.position() < unbegun.order().runsBefore())) {
      return Optional.empty();
    }
    Job.Order order =
        new Job.Order(
            Job.Kind.RERUN,
            any.series().cluster(),
            null,
            null,
            false,
            any.commit(),
            null,
            points,
            Stream.concat(
                    others.stream().flatMap(job -> job.order().avoidNodes().stream()),
                    open.stream().flatMap(doubt -> Stream.ofNullable(doubt.node())))
                .distinct()
                .toList(),
            represents(chosen.get(0), open),
            runsRead,
            chosen.get(0).loss());
    return Optional.of(
        unbegun != null
            ? unbegun.reordered(order, now)
            : Job.of(
                Ids.of("rerun", any.origin().toString(), Integer.toString(earlier.size())),
                order,
                now));
  }

  private static boolean isOpen(Doubt doubt, List<Job> jobs) {
    List<Job> own =
        jobs.stream().filter(job -> job.order().points().contains(doubt.series())).toList();
    return own.size() < MOST_ROUNDS
        && own.stream().noneMatch(job -> job.state().active())
        && jobs.stream().noneMatch(job -> answers(job, doubt.position()));
  }

  /** Whether a rerun of its sweep and commit speaks for a run, whichever points it measures. */
  private static boolean answers(Job rerun, long position) {
    return position < rerun.order().runsBefore();
  }

  /**
   * Whether one node raised all the doubts, and this one is of the worst kind and about as large.
   */
  private static boolean represents(Doubt measured, List<Doubt> all) {
    Comparison own = measured.loss();
    Comparison worst = Collections.min(all, WORST_FIRST).loss();
    return all.stream().allMatch(doubt -> Objects.equals(doubt.node(), measured.node()))
        && ((own == null || worst == null)
            ? Objects.equals(own, worst)
            : Wording.isErrors(own) == Wording.isErrors(worst)
                && 2 * Wording.sizePercent(own) >= Wording.sizePercent(worst));
  }

  /** As many as one worker can run; all, if none can run any. */
  private static List<Doubt> runnable(List<Doubt> doubts, List<Worker> workers) {
    return workers.stream()
        .map(worker -> doubts.stream().filter(doubt -> worker.canRun(doubt.series())).toList())
        .filter(own -> !own.isEmpty())
        .max(Comparator.comparingInt(List::size))
        .orElse(doubts);
  }

  /** The worst, and then the ends of the loads, since a commit may hurt only one of those. */
  private static List<Doubt> telling(List<Doubt> doubts) {
    List<Doubt> worstFirst = doubts.stream().sorted(WORST_FIRST).toList();
    Comparator<Doubt> byLoad = Comparator.comparingDouble(doubt -> Sweeps.loadOf(doubt.series()));
    return Stream.concat(
            Stream.of(
                worstFirst.get(0),
                Collections.max(worstFirst, byLoad),
                Collections.min(worstFirst, byLoad)),
            worstFirst.stream())
        .distinct()
        .limit(POINTS)
        .toList();
  }

  /** How a rerun ends once each of its points has run again, with these verdicts. */
  public static Job concluded(Job rerun, List<Ruling> verdicts, Instant now) {
    if (verdicts.stream().allMatch(one -> one == Ruling.PASS || one == Ruling.IMPROVED)) {
      return rerun.refuting("The commit is as good as ever.", now);
    }
    String finding =
        verdicts.contains(Ruling.REGRESSION) || verdicts.contains(Ruling.WAIVED)
            ? "The loss showed again."
            : verdicts.contains(Ruling.SUSPECT)
                ? "The doubt remains."
                : "Its runs could not be judged.";
    return rerun.ended(Job.State.DONE, finding, now);
  }

  /**
   * What the reruns of a sweep and commit mean for a loss that began with one of its runs.
   *
   * @param position of that run in the runs topic
   * @param atHand the workers that could make a run of the sweep now; none if it has waited enough
   */
  public static Hold holdOn(Series series, long position, List<Job> reruns, List<Worker> atHand) {
    if (reruns.stream()
        .anyMatch(
            job ->
                job.refutes()
                    && answers(job, position)
                    && (job.order().representative() || job.order().points().contains(series)))) {
      return Hold.REFUTED;
    }
    if (reruns.stream()
        .anyMatch(
            job ->
                job.state().active() && atHand.stream().anyMatch(worker -> worker.canRun(job)))) {
      return Hold.RERUNNING;
    }
    return atHand.isEmpty() || reruns.stream().anyMatch(job -> answers(job, position))
        ? Hold.NONE
        : Hold.EXPECTED;
  }
}
