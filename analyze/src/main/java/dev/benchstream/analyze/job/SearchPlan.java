package dev.benchstream.analyze.job;

import static java.util.Objects.requireNonNull;

import dev.benchstream.analyze.bisect.Bisection;
import dev.benchstream.analyze.bisect.Focus;
import dev.benchstream.analyze.bisect.NextStep;
import dev.benchstream.analyze.bisect.Trial;
import dev.benchstream.analyze.detect.Robust;
import dev.benchstream.analyze.policy.Policy;
import dev.benchstream.analyze.problem.BisectPlan;
import dev.benchstream.analyze.problem.Diagnosis;
import dev.benchstream.analyze.series.SeriesKeys;
import dev.benchstream.schemas.job.Job;
import dev.benchstream.schemas.job.Measurement;
import dev.benchstream.schemas.job.Worker;
import dev.benchstream.schemas.metric.Figure;
import dev.benchstream.schemas.problem.BisectResult;
import dev.benchstream.schemas.problem.Loss;
import dev.benchstream.schemas.problem.Problem;
import dev.benchstream.schemas.run.Run;
import dev.benchstream.schemas.run.Validity;
import dev.benchstream.schemas.text.Word;
import dev.benchstream.schemas.verdict.Comparison;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A problem's search for its commit, from the order to the answer. */
public final class SearchPlan {
  /** Half of a cluster's usual budget. */
  private static final int MOST_RUNS = 30;

  private static final int MOST_KEPT = 16;

  private SearchPlan() {}

  /**
   * Empty unless its range has two commits and it has a loss of speed. It watches a series that a
   * worker can run, and whose loss more than one job has shown, where there is such a one.
   */
  public static Optional<Job.Order> order(
      Problem problem,
      List<Loss> losses,
      List<Worker> workers,
      @Nullable String author,
      boolean byHand) {
    Predicate<Loss> runnable =
        loss -> workers.stream().anyMatch(worker -> worker.canRun(loss.series()));
    Predicate<Loss> repeated = loss -> loss.state().active() && !loss.oneJob();
    return Stream.of(runnable.and(repeated), runnable, repeated, loss -> true)
        .flatMap(
            preferred ->
                Stream.ofNullable(
                    BisectPlan.of(problem, losses.stream().filter(preferred).toList())))
        .findFirst()
        .map(
            plan ->
                new Job.Order(
                    Job.Kind.BISECT,
                    plan.series().cluster(),
                    problem.id(),
                    author,
                    byHand,
                    plan.bad(),
                    plan.good(),
                    List.of(plan.series()),
                    List.of(),
                    false,
                    0,
                    plan.loss()));
  }

  /** Whether a problem that people have been told of is worth a search that nobody asked for. */
  public static boolean isWorthIt(Problem problem, List<Loss> losses) {
    return problem.state().active()
        && !problem.waived()
        && problem.bisection() == null
        && losses.stream().anyMatch(loss -> loss.state().active() && !loss.oneJob())
        && Diagnosis.of(losses, List.of(), null).pointsTo() != Diagnosis.Suspect.TOOL;
  }

  /** With only the runs of the series that is watched, if it has any, and little of each. */
  public static Measurement trimmed(Job.Order order, Measurement made, Policy policy) {
    List<Run> watched =
        made.runs().stream().filter(run -> focus(order).names(SeriesKeys.of(run, policy))).toList();
    return new Measurement(
        made.number(),
        made.position(),
        made.last(),
        made.commit(),
        made.subject(),
        made.commitAuthor(),
        made.node(),
        made.skipped(),
        (watched.isEmpty() ? made.runs() : watched)
            .stream()
                .limit(MOST_KEPT)
                .map(run -> run.edit().profile(null).slices(List.of()).sources(Map.of()).build())
                .toList());
  }

  /** The watched figure in its sound runs; null if there is none. */
  public static @Nullable Double valueOf(Job.Order order, Measurement made, Policy policy) {
    List<Run> sound =
        policy.admit(made.runs()).stream().filter(run -> run.validity() == Validity.VALID).toList();
    Figure figure = requireNonNull(order.loss()).metric();
    List<Double> values =
        sound.stream().flatMap(run -> Stream.ofNullable(run.value(figure))).toList();
    // A median over several workloads would be no workload's figure.
    return values.isEmpty() || SeriesKeys.group(sound, policy).size() > 1
        ? null
        : Robust.median(values);
  }

  private static Focus focus(Job.Order order) {
    Comparison loss = requireNonNull(order.loss());
    return new Focus(loss.metric(), order.points().get(0), loss.noisePercent());
  }

  /** {@code made} is in order, and not empty. */
  public static NextStep next(Job.Order order, List<Measurement> made, Policy policy) {
    Bisection search = new Bisection(made.get(0).last(), MOST_RUNS, policy, focus(order));
    made.forEach(one -> search.add(new Trial(one.position(), one.skipped(), one.runs())));
    // Another workload may well be spared, and nobody is there to notice.
    return search.missesFocus()
        ? new NextStep.Done(
            NextStep.Outcome.UNMEASURABLE,
            "The command measures other work than " + order.points().get(0).name() + ".",
            null)
        : search.next();
  }

  /** Empty for a search that says nothing of the problem. */
  public static Optional<BisectResult> answer(
      String problem, String author, NextStep.Done done, List<Measurement> made, Instant now) {
    NextStep.Odds odds = done.odds();
    Optional<BisectResult.Outcome> outcome =
        Word.parse(BisectResult.Outcome.class, done.outcome().word());
    if (odds == null || outcome.isEmpty()) {
      return Optional.empty();
    }
    // Only measured commits are known by name, so a range widens to the nearest of those.
    NavigableMap<Integer, Measurement> byPosition = new TreeMap<>();
    made.forEach(one -> byPosition.put(one.position(), one));
    Measurement good = requireNonNull(byPosition.floorEntry(odds.lastGood())).getValue();
    Measurement bad = requireNonNull(byPosition.ceilingEntry(odds.firstBad())).getValue();
    boolean named = outcome.get() == BisectResult.Outcome.CULPRIT;
    return Optional.of(
        new BisectResult(
            BisectResult.idOf(problem, outcome.get(), good.commit(), bad.commit()),
            author,
            now,
            problem,
            outcome.get(),
            good.commit(),
            bad.commit(),
            named ? bad.subject() : null,
            named ? bad.commitAuthor() : null,
            named ? odds.loss() : null,
            made.size(),
            done.reason(),
            true));
  }
}
